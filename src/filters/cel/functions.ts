import { compareTimes, parseTime } from './times.ts';
import { hasField, isMap, memberOf, namesOf } from './values.ts';

/* The library gives these JavaScript's meaning, where the CEL specification gives another. */

/** Gives undefined to leave these operands to the library, which also words the error for a wrong type. */
export type Override = (operands: unknown[]) => unknown;

const INT_LIMIT = 2 ** 63;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const NOT_FINITE = /^(?:[+-]?inf(?:inity)?|nan)$/i;
const NOT_ASCII = /[^\0-\x7f]/;
const SURROGATE = /[\ud800-\udfff]/;
const NOT_SPACE = /\P{White_Space}/u;

export function intOf(value: number | bigint): bigint {
  const fits = typeof value === 'bigint' ? BigInt.asIntN(64, value) === value : Math.abs(value) < INT_LIMIT;
  if (!fits) throw new Error('int() got a number outside the range of 64 bits');
  return typeof value === 'bigint' ? value : BigInt(Math.trunc(value));
}

function int([value]: unknown[]): bigint | undefined {
  if (typeof value === 'number') return intOf(value);
  if (typeof value !== 'string') return undefined;
  if (!/^[+-]?\d{1,100}$/.test(value)) throw new Error('int() cannot convert a string that is not a decimal integer');
  return intOf(BigInt(value));
}

function double([value]: unknown[]): number | undefined {
  if (typeof value !== 'string' || NOT_FINITE.test(value)) return undefined;
  if (DECIMAL.test(value) && Number.isFinite(Number(value))) return Number(value);
  throw new Error('double() cannot convert a string that is not a decimal number within its range');
}

function ofText(apply: (text: string, rest: unknown[]) => unknown): Override {
  return ([text, ...rest]) => (typeof text === 'string' ? apply(text, rest) : undefined);
}

function changeAscii(letters: RegExp, change: (text: string) => string): Override {
  return ofText((text) => (NOT_ASCII.test(text) ? text.replace(letters, change) : change(text)));
}

function trim(text: string): string {
  const start = text.search(NOT_SPACE);
  if (start < 0) return '';
  let end = text.length;
  while (!NOT_SPACE.test(text[end - 1]!)) end--;
  return text.slice(start, end);
}

/** A whole number from a payload is a double. */
function isWhole(value: unknown): value is number | bigint {
  return typeof value === 'bigint' || Number.isInteger(value);
}

/** Where the code point with this index starts in the text's UTF-16. */
function offsetOf(text: string, index: number): number {
  let offset = index;
  if (SURROGATE.test(text)) {
    for (let i = 0; i < offset && i < text.length; i++) if (text.codePointAt(i)! > 0xffff) offset++;
  }
  if (index < 0 || offset > text.length) throw new Error(`substring(): index ${index} is out of range`);
  return offset;
}

function substring(text: string, indexes: unknown[]): string | undefined {
  if (!indexes.every(isWhole)) return undefined;
  const [start = 0, end = text.length] = indexes.map((index) => offsetOf(text, Number(index)));
  if (end < start) throw new Error('substring(): the end comes before the start');
  return text.slice(start, end);
}

function split(text: string, [separator, limit = -1]: unknown[]): string[] | undefined {
  if (typeof separator !== 'string' || !isWhole(limit)) return undefined;
  const parts = separator ? text.split(separator) : [...text];
  const most = Number(limit);
  if (most < 0 || parts.length <= most) return parts;
  return most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

/** By code point. JavaScript goes by UTF-16 unit, which puts an emoji before U+FFFD. */
function compareTexts(a: string, b: string): number {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

function comparison(holds: (order: number) => boolean): Override {
  return ([a, b]) => {
    if (typeof a === 'string' && typeof b === 'string') return holds(compareTexts(a, b));
    return a instanceof Date && b instanceof Date ? holds(compareTimes(a, b)) : undefined;
  };
}

function isNumber(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** The library's own ends at the millisecond, and finds a field `__proto__` in every object. */
function isEqual(a: unknown, b: unknown): boolean {
  if (isNumber(a) && isNumber(b)) return a == b;
  if (a instanceof Date && b instanceof Date) return compareTimes(a, b) === 0;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, i) => isEqual(item, b[i]));
  if (!isMap(a) || !isMap(b)) return a === b;
  const names = namesOf(a);
  const isShared = (name: string): boolean => hasField(b, name) && isEqual(memberOf(a, name), memberOf(b, name));
  return names.length === namesOf(b).length && names.every(isShared);
}

/** JSON has no unsigned integers or bytes, so those written in a filter are left to the library. */
function isOwn(value: unknown): boolean {
  return typeof value !== 'object' || Array.isArray(value) || value instanceof Date || isMap(value);
}

function isIn([value, collection]: unknown[]): boolean | undefined {
  if (isMap(collection)) return hasField(collection, value);
  return isOwn(value) && Array.isArray(collection) ? collection.some((member) => isEqual(value, member)) : undefined;
}

export const OVERRIDES: Record<string, Override> = {
  '[]': ([parent, key]) => memberOf(parent, key),
  '==': ([a, b]) => (isOwn(a) && isOwn(b) ? isEqual(a, b) : undefined),
  '!=': ([a, b]) => (isOwn(a) && isOwn(b) ? !isEqual(a, b) : undefined),
  '<': comparison((order) => order < 0),
  '<=': comparison((order) => order <= 0),
  '>': comparison((order) => order > 0),
  '>=': comparison((order) => order >= 0),
  in: isIn,
  int,
  double,
  timestamp: ofText(parseTime),
  lowerAscii: changeAscii(/[A-Z]+/g, (text) => text.toLowerCase()),
  upperAscii: changeAscii(/[a-z]+/g, (text) => text.toUpperCase()),
  trim: ofText(trim),
  substring: ofText(substring),
  split: ofText(split),
};
