import { randomUUID } from 'node:crypto';

/** A string, which is passed over, or an integer so long that a double might round it. No double has more digits. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,309}(?![\d.eE])/g;
/** Starts the string in which a long integer travels through JSON.parse. No payload can guess it. */
const MARK = randomUUID();
/** The field's name, or an escape that could be part of it. */
const MAY_HAVE_CONSTRUCTOR = /constructor|\\u00[67]/;

type Fields = Record<string, unknown>;
type CelMap = Fields | Map<string, unknown>;

/** Works in place, since copying a large payload takes several times as long as parsing it. */
function convert(value: unknown): unknown {
  if (typeof value === 'string') return value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) value[i] = convert(value[i]);
    return value;
  }
  const fields = value as Fields;
  for (const name in fields) fields[name] = convert(fields[name]);
  // The library tells an object's type by its `constructor`, which a payload's own field hides.
  return fields.constructor !== Object ? new Map(Object.entries(fields)) : fields;
}

/** JSON as CEL values. Numbers are doubles, except integers so long that a double might round them. */
export function parseValue(json: string): unknown {
  if (!/\d{16}/.test(json)) return MAY_HAVE_CONSTRUCTOR.test(json) ? convert(JSON.parse(json)) : JSON.parse(json);
  return convert(JSON.parse(json.replace(TOKEN, (token) => (token[0] === '"' ? token : `"${MARK}${token}"`))));
}

export function isMap(value: unknown): value is CelMap {
  return (value as object | null)?.constructor === Object || value instanceof Map;
}

export function hasField(parent: unknown, name: unknown): boolean {
  if (typeof name !== 'string' || !isMap(parent)) return false;
  return parent instanceof Map ? parent.has(name) : Object.hasOwn(parent, name);
}

/** The field or element, or null if there is none. */
export function memberOf(parent: unknown, key: unknown): unknown {
  if (parent instanceof Map) return parent.get(key as string) ?? null;
  if (hasField(parent, key)) return (parent as Fields)[key as string];
  const isIndex = typeof key === 'bigint' || typeof key === 'number';
  return Array.isArray(parent) && isIndex ? (parent[Number(key)] ?? null) : null;
}

export function namesOf(map: CelMap): string[] {
  // The library fills `event` only as it is read or iterated, and `keys` does neither.
  return map instanceof Map ? Array.from(map, ([name]) => name) : Object.keys(map);
}

/** The elements of a list, or the values of a map. Anything else has none. */
export function valuesOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isMap(value) ? namesOf(value).map((name) => memberOf(value, name)) : [];
}
