import type { Override } from './functions.ts';
import { jsonOf } from './json.ts';
import type { Meter } from './meter.ts';

/** Counts UTF-16 units, which is never less than a receiver counts, and splits no character. */
function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

function limitOf(name: string, value: unknown): number {
  const limit = typeof value === 'bigint' ? Number(value) : value;
  if (typeof limit === 'number' && Number.isInteger(limit) && limit >= 1) return limit;
  throw new Error(`${name}() needs a length of at least 1`);
}

function textOf(name: string, value: unknown): string {
  if (typeof value === 'string') return value;
  throw new Error(`${name}() needs strings; convert other values with string() or json()`);
}

/** The signatures of those functions below that the library does not declare itself. */
export const TEXT_SIGNATURES = [
  'json(dyn): string',
  'preview(dyn, int): string',
  'string.truncate(int): string',
  'string.replace(string, string): string',
];

/** The functions that only transforms have. Each pays for its result before it makes it. */
export function textFunctions(meter: Meter): Record<string, Override> {
  function join(parts: string[], separator: string): string | null {
    meter.spend(parts.length);
    meter.spendOnText(parts.reduce((chars, part) => chars + part.length + separator.length, 0));
    return meter.isSpent ? null : parts.join(separator);
  }

  return {
    json: ([value]) => jsonOf(value, meter, Infinity),
    preview: ([value, length]) => {
      const limit = limitOf('preview', length);
      return truncate(jsonOf(value, meter, limit, true), limit);
    },
    truncate: ([text, length]) => truncate(textOf('truncate', text), limitOf('truncate', length)),
    replace: (operands) => {
      const [text, from, to] = operands.map((operand) => textOf('replace', operand)) as [string, string, string];
      return join(from ? text.split(from) : ['', ...text, ''], to);
    },
    join: ([list, separator = '']) => {
      if (!Array.isArray(list)) throw new Error('join() needs a list');
      const parts = list.map((part) => textOf('join', part));
      return join(parts, textOf('join', separator));
    },
  };
}
