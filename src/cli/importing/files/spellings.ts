import { badInput } from '../../../base/errors.ts';
import { checkText } from '../../../base/text.ts';
import { parseJson } from './json.ts';
import { isFields, Numeral, type Value } from './values.ts';

/* How people, spreadsheets and database exports write each kind of value. No refusal quotes one: it may be a secret. */

/** With the words of German, French, Spanish, Portuguese, Italian and Dutch spreadsheets. */
const TRUE = /^(true|t|yes|y|on|1|wahr|vrai|verdadero|verdadeiro|vero|waar)$/i;
const FALSE = /^(false|f|no|n|off|0|falsch|faux|falso|onwaar)$/i;
const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const THOUSANDS_OR_FRACTION = /^[1-9]\d{0,2}[.,]\d{3}$/;
const SPACE_BETWEEN_THOUSANDS = /(?<=\d)\s(?=\d{3}\b)/g;
const MAX_INT = 2 ** 31 - 1;

function readBoolean(field: string, text: string): boolean {
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  throw badInput(field, 'must be true or false.');
}

function readNumber(field: string, text: string): number {
  if (THOUSANDS_OR_FRACTION.test(text)) {
    throw badInput(field, `${text} could have a thousands separator or decimals. Write it as 1500 or 1.5 is written.`);
  }
  return NUMBER.test(text) ? Number(text.replace(',', '.')) : NaN;
}

export function readLeaf(field: string, type: string, value: Value): string | number | boolean {
  if (Array.isArray(value) || isFields(value)) throw badInput(field, 'must be one value, not a list or an object.');
  const text = value instanceof Numeral ? value.text : String(value);
  if (type === 'Boolean') return readBoolean(field, text.trim());
  if (type !== 'Int' && type !== 'Float') return checkText(field, text, Infinity);
  const number =
    value instanceof Numeral ? value.value : readNumber(field, text.trim().replace(SPACE_BETWEEN_THOUSANDS, ''));
  if (type === 'Float' ? Number.isFinite(number) : Number.isInteger(number) && Math.abs(number) <= MAX_INT)
    return number;
  throw badInput(field, `must be ${type === 'Int' ? 'a whole number, such as 10' : 'a number, such as 2.5'}.`);
}

/** A list, JSON text of one, a Postgres array, or text with commas, semicolons, bars or white space between. */
export function readList(field: string, value: Value): Value[] {
  if (typeof value !== 'string') return Array.isArray(value) ? value : [value];
  const text = value.trim();
  if (text.startsWith('[')) return readList(field, parseJson(field, text));
  return text
    .replace(/^\{([^"]*)\}$/, '$1')
    .split(/[\s,;|]+/)
    .filter(Boolean);
}

/** The API's list, an object of names and values, JSON text of either, or lines of `Name: value`. */
export function readHeaders(field: string, headers: Value): Value[] {
  if (Array.isArray(headers)) return headers;
  if (isFields(headers)) return Object.entries(headers).map(([name, value]) => ({ name, value }));
  const text = String(headers).trim();
  if (/^[[{]/.test(text)) return readHeaders(field, parseJson(field, text));
  return text.split(/\s*\n\s*/).map((line) => {
    const [, name, value] = /^([^\s:]+)\s*:\s*(.*)$/.exec(line) ?? [];
    if (name === undefined) throw badInput(field, 'must be {"Name":"value"}, or have a "Name: value" on each line.');
    return { name, value: value! };
  });
}
