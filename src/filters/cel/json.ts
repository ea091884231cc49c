import type { Meter } from './meter.ts';
import { formatTime } from './times.ts';
import { isMap, memberOf, namesOf } from './values.ts';

const INDENT = '  ';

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
  let json = '';

  function writeString(text: string): void {
    const part = text.length > maxChars ? text.slice(0, maxChars) : text;
    meter.spendOnText(part.length);
    json += JSON.stringify(part);
  }

  /** `newline` starts a line at the value's depth, and is empty in compact JSON. */
  function write(value: unknown, newline: string): void {
    meter.spend(2 + newline.length);
    if (typeof value === 'string') return writeString(value);
    const isList = Array.isArray(value);
    if (!isList && !isMap(value)) return void (json += scalarOf(value));

    const names = isList ? null : namesOf(value);
    if (names) meter.spendOnNames(names.length);
    const { length } = names ?? (value as unknown[]);
    const inner = newline && newline + INDENT;
    json += names ? '{' : '[';
    for (let i = 0; i < length; i++) {
      if (json.length > maxChars || meter.isSpent) return;
      json += i > 0 ? `,${inner}` : inner;
      if (names) {
        writeString(names[i]!);
        json += isIndented ? ': ' : ':';
      }
      write(memberOf(value, names ? names[i] : i), inner);
    }
    json += (length > 0 ? newline : '') + (names ? '}' : ']');
  }

  write(root, isIndented ? '\n' : '');
  return json;
}
