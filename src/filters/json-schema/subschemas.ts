import { unescape } from 'node:querystring';

export type SchemaObject = Record<string, unknown>;

/** Keywords whose value is a schema or a list of schemas. */
export const APPLICATORS = [
  ...['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'items', 'prefixItems', 'additionalItems', 'contains'],
  ...['unevaluatedItems', 'additionalProperties', 'unevaluatedProperties', 'propertyNames', 'contentSchema'],
];
/** Keywords whose value has a schema under each of the user's own names. */
export const SCHEMA_MAPS = [
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
];

export function isObject(value: unknown): value is SchemaObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What a `$ref` such as `#/$defs/line` leads to. Null if nothing, or if it is not a pointer within the schema. */
export function resolvePointer(root: unknown, pointer: string): unknown {
  if (pointer !== '#' && !pointer.startsWith('#/')) return null;
  const names = pointer.split('/').slice(1);
  return names
    .map((name) => unescape(name).replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce((parent, name) => (parent && Object.hasOwn(parent, name) ? (parent as SchemaObject)[name] : null), root);
}

/** Every object that is read as a schema, with its place. A `$ref` may lead anywhere, such as to OpenAPI's `components`. */
export function subschemasOf(root: unknown): Map<SchemaObject, string> {
  const found = new Map<SchemaObject, string>();
  const add = (value: unknown, path: string): void => {
    if (Array.isArray(value)) value.forEach((member, i) => add(member, `${path}/${i}`));
    else if (isObject(value) && !found.has(value)) found.set(value, path);
  };
  add(root, '');
  // The loop also reaches what it adds.
  for (const [schema, path] of found) {
    for (const [keyword, value] of Object.entries(schema)) {
      if (APPLICATORS.includes(keyword)) add(value, `${path}/${keyword}`);
      else if (SCHEMA_MAPS.includes(keyword) && isObject(value)) {
        for (const [name, member] of Object.entries(value)) add(member, `${path}/${keyword}/${name}`);
      } else if (keyword === '$ref' && typeof value === 'string' && value.startsWith('#/')) {
        add(resolvePointer(root, value), value.slice(1));
      }
    }
  }
  return found;
}
