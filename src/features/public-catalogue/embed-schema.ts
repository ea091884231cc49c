import { isObject, resolvePointer, subschemasOf, type SchemaObject } from '../../filters/index.ts';

const BOUNDS = { exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' };
/** What only serves references, which have been replaced. */
const DROPPED = [
  ...['$schema', '$id', 'id', '$anchor', '$dynamicAnchor', '$dynamicRef', '$recursiveAnchor', '$recursiveRef'],
  ...['$defs', 'definitions', 'components'],
];

function rename(schema: SchemaObject, from: string, to: string): void {
  if (schema[from] !== undefined) schema[to] = schema[from];
  delete schema[from];
}

/** Says in draft 2020-12 what older drafts and OpenAPI 3.0 say otherwise. */
function upgrade(schema: SchemaObject): void {
  for (const [flag, bound] of Object.entries(BOUNDS)) {
    if (typeof schema[flag] !== 'boolean') continue;
    const isExclusive = schema[flag];
    delete schema[flag];
    if (isExclusive) rename(schema, bound, flag);
  }
  if (Array.isArray(schema.items)) {
    rename(schema, 'items', 'prefixItems');
    rename(schema, 'additionalItems', 'items');
  }
  if (schema.nullable !== true) return;
  delete schema.nullable;
  if (['$ref', 'allOf', 'anyOf', 'oneOf', 'enum', 'const'].some((keyword) => keyword in schema)) {
    const inner = { ...schema };
    for (const keyword of Object.keys(schema)) delete schema[keyword];
    schema.anyOf = [inner, { type: 'null' }];
  } else if (schema.type) schema.type = [...new Set([schema.type, 'null'].flat())];
}

/**
 * A stored schema as entries of OpenAPI's `components.schemas`: itself under `key`, and each schema that it refers to
 * under a key of its own. So no reference depends on an `$id` or on a path that upgrading changes.
 */
export function embedSchema(text: string, key: string): [key: string, schema: unknown][] {
  const root: unknown = JSON.parse(text);
  const all = [...subschemasOf(root).keys()];
  const named = new Map<unknown, SchemaObject>();
  for (const schema of all) {
    named.set(schema.$id ?? schema.id, schema);
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor]) if (anchor) named.set(`#${String(anchor)}`, schema);
  }
  const keys = new Map<unknown, string>([[root, key]]);
  const references = all.flatMap((schema) => {
    const reference = schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef;
    if (typeof reference !== 'string') return [];
    const target = resolvePointer(root, reference) ?? named.get(reference) ?? true;
    if (!keys.has(target)) keys.set(target, `${key}-${keys.size}`);
    return { schema, $ref: `#/components/schemas/${keys.get(target)}` };
  });
  for (const { schema, $ref } of references) schema.$ref = $ref;
  for (const schema of all) {
    for (const keyword of DROPPED) delete schema[keyword];
    upgrade(schema);
  }
  return [...keys].map(([schema, name]) => [name, isObject(schema) ? schema : schema ? {} : { not: {} }]);
}
