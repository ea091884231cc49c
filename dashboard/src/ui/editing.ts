import { parseNumber } from '../text/numbers.ts';

/** An empty field, as null: the API's word for "the default". */
export function textOrNull(text: string): string | null {
  return text.trim() || null;
}

export function numberProblem(text: string): string | undefined {
  if (text.trim() === '' || parseNumber(text) !== undefined) return undefined;
  return `"${text.trim()}" is not a clear number. Write it like 1000 or 0.5.`;
}

/** A number is one that was stored and has not been typed over. Throws for text that is no number. */
export function numberOrNull(label: string, value: number | string): number | null {
  if (typeof value === 'number') return value;
  const problem = numberProblem(value);
  if (problem) throw new Error(`${label}: ${problem}`);
  return parseNumber(value) ?? null;
}

/** The fields of a form's input that were edited. The rest may have been changed meanwhile, or be closed to this key. */
export function changedFields<Input extends object>(input: Input, before: Input): Partial<Input> {
  const isChanged = (name: keyof Input): boolean => JSON.stringify(input[name]) !== JSON.stringify(before[name]);
  return Object.fromEntries(Object.entries(input).filter(([name]) => isChanged(name as keyof Input))) as Partial<Input>;
}
