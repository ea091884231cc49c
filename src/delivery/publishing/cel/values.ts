import { randomUUID } from 'node:crypto';

/** A string, which is passed over, or a whole number token. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,40}$/;
/** Starts the string in which a long integer travels through JSON.parse. No payload can guess it. */
const MARK = randomUUID();

/** The library tells an object's type by its `constructor`, which a payload's own field could hide. Maps are safe. */
function convert(value: unknown): unknown {
  if (typeof value === 'string') return value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(convert);
  const fields = new Map<string, unknown>();
  for (const name in value) fields.set(name, convert(value[name as keyof typeof value]));
  return fields;
}

/** JSON as CEL values. Numbers are doubles, except integers so long that a double might round them. */
export function parseValue(json: string): unknown {
  const exact = /\d{16}/.test(json)
    ? json.replace(TOKEN, (token) => (LONG_INTEGER.test(token) ? `"${MARK}${token}"` : token))
    : json;
  return convert(JSON.parse(exact));
}

/** The field or element, or null if there is none. */
export function memberOf(parent: unknown, key: unknown): unknown {
  if (parent instanceof Map) return parent.get(key) ?? null;
  const isIndex = typeof key === 'bigint' || typeof key === 'number';
  return Array.isArray(parent) && isIndex ? (parent[Number(key)] ?? null) : null;
}

/** How many times a loop over the value would run. */
export function countOf(value: unknown): number {
  if (value instanceof Map) return value.size;
  return Array.isArray(value) ? value.length : 0;
}
