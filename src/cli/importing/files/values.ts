/** A number as its file spells it. As a JavaScript number, an id or secret could lose digits or leading zeros. */
export class Numeral {
  constructor(
    readonly text: string,
    readonly value: number,
  ) {}
}

/** What a YAML or JSON file holds. */
export type Value = string | boolean | null | Numeral | Value[] | Fields;
export type Fields = { [name: string]: Value };

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Numeral);
}

export function mapFields(fields: Fields, change: (value: Value, name: string) => Value): Fields {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, change(value, name)]));
}

/** Compact JSON, in which numbers keep all their digits. */
export function jsonOf(value: Value): string {
  if (value instanceof Numeral) return JSON_NUMBER.test(value.text) ? value.text : JSON.stringify(value.value);
  if (Array.isArray(value)) return `[${value.map(jsonOf).join(',')}]`;
  if (!isFields(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([name, member]) => `${JSON.stringify(name)}:${jsonOf(member)}`);
  return `{${members.join(',')}}`;
}
