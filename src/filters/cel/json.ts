import type { Meter } from './meter.ts';
import { formatTime } from './times.ts';
import { isMap, memberOf, namesOf } from './values.ts';

const INDENT = '  ';
const PARTS_PER_CHUNK = 1024;
/** V8 keeps the fields of a map with more names than this in a hash table, from which they are slow to read. */
const WIDE_MAP_NAMES = 128;
const STEPS_PER_WIDE_FIELD = 8;
/** Finding a double's shortest digits is slow. */
const STEPS_PER_FRACTION = 6;

function scalarOf(value: unknown): string {
  if (value === null || typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  if (typeof value === 'number') {
    if (Number.isFinite(value)) return String(value);
    throw new Error(`JSON cannot hold the number ${value}`);
  }
  if (value instanceof Date) return `"${formatTime(value)}"`;
  throw new Error('JSON can hold only maps, lists, strings, numbers, timestamps, booleans and null');
}

/** A CEL value as JSON text. It stops soon after `maxChars`, or once the meter is spent, and the text is then cut off. */
export function jsonOf(root: unknown, meter: Meter, maxChars: number, isIndented = false): string {
  const chunks: string[] = [];
  let parts: string[] = [];
  let chars = 0;

  /** Joins as it goes: a text grown with `+=` keeps every piece alive, and collecting those takes most of the time. */
  function add(text: string): void {
    chars += text.length;
    if (parts.push(text) < PARTS_PER_CHUNK) return;
    chunks.push(parts.join(''));
    parts = [];
  }

  function quote(text: string): string {
    const part = text.length > maxChars ? text.slice(0, maxChars) : text;
    meter.spend(1);
    meter.spendOnText(part.length);
    return JSON.stringify(part);
  }

  /** `newline` starts a line at the value's depth, and is empty in compact JSON. */
  function write(value: unknown, newline: string): void {
    meter.spend(2 + newline.length);
    if (typeof value === 'string') return add(quote(value));
    if (typeof value === 'number' && !Number.isSafeInteger(value)) meter.spend(STEPS_PER_FRACTION);
    if (typeof value === 'bigint') meter.spendOnInteger(value);
    const isList = Array.isArray(value);
    if (!isList && !isMap(value)) return add(scalarOf(value));

    const names = isList ? null : namesOf(value);
    if (names) meter.spendOnNames(1 + names.length);
    const { length } = names ?? (value as unknown[]);
    const inner = newline && newline + INDENT;
    const separator = `,${inner}`;
    add(names ? '{' : '[');
    for (let i = 0; i < length; i++) {
      if (chars > maxChars || meter.isSpent) return;
      add(i > 0 ? separator : inner);
      if (names) {
        if (length > WIDE_MAP_NAMES) meter.spend(STEPS_PER_WIDE_FIELD);
        add(quote(names[i]!));
        add(isIndented ? ': ' : ':');
      }
      write(names ? memberOf(value, names[i]) : ((value as unknown[])[i] ?? null), inner);
    }
    add((length > 0 ? newline : '') + (names ? '}' : ']'));
  }

  write(root, isIndented ? '\n' : '');
  return chunks.join('') + parts.join('');
}
