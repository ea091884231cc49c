import { withLocalTimes } from './format.ts';

/** The API's ways to put a problem, and a form's. */
const REWORDINGS: [RegExp, string][] = [
  [/^Int cannot represent non-integer.*/s, 'must be a whole number.'],
  [/^Int cannot represent non 32-bit.*/s, 'is too large.'],
  [/, or null for /, ', or leave it empty for '],
];

/** The message of an error about `field`, as a sentence about the input that has this label. */
export function problemInWords(message: string, field: string, label: string): string {
  const bare = message.startsWith(`${field}: `)
    ? message.slice(field.length + 2)
    : message.replace(/^Variable .*?; /, '');
  const problem = withLocalTimes(REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), bare));
  const index = /\[(\d+)\]$/.exec(field)?.[1];
  const subject = index ? `Entry ${Number(index) + 1}` : label;
  return /^(is|has|must|does|holds|could|cannot(?! read)|may|needs) /.test(problem)
    ? `${subject} ${problem}`
    : `${subject}: ${problem}`;
}
