import { isObject, resolvePointer, type SchemaObject } from '../../filters/index.ts';

/** References can make a small schema stand for any number of fields, so the walk ends after this many subschemas. */
const MOST_STEPS = 3000;
const MOST_DEPTH = 12;
const MOST_TEXT_CHARS = 2000;

const RULES: Record<string, string> = {
  const: 'Always',
  enum: 'One of',
  default: 'Default',
  minimum: 'At least',
  maximum: 'At most',
  exclusiveMinimum: 'More than',
  exclusiveMaximum: 'Less than',
  multipleOf: 'A multiple of',
  minLength: 'Minimum length',
  maxLength: 'Maximum length',
  minItems: 'Minimum items',
  maxItems: 'Maximum items',
  pattern: 'Matches',
};

/** A value in a payload, as a reader wants it described. */
export interface Field {
  name: string;
  /** The name is ours, such as "Each item", and not a key in the payload. */
  isLabel: boolean;
  type: string;
  isRequired: boolean;
  isDeprecated: boolean;
  description: string;
  rules: string[];
  children: Field[];
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const entriesOf = (value: unknown): [string, unknown][] => (isObject(value) ? Object.entries(value) : []);
const clipped = (text: string): string => (text.length > MOST_TEXT_CHARS ? `${text.slice(0, MOST_TEXT_CHARS)}…` : text);

function rulesOf(schema: SchemaObject): string[] {
  const { exclusiveMinimum, exclusiveMaximum, minimum, maximum } = schema;
  // Draft 4 has a flag beside the bound.
  const values: SchemaObject = {
    ...schema,
    ...(typeof exclusiveMinimum === 'boolean' && { exclusiveMinimum: undefined }),
    ...(typeof exclusiveMaximum === 'boolean' && { exclusiveMaximum: undefined }),
    ...(exclusiveMinimum === true && { minimum: undefined, exclusiveMinimum: minimum }),
    ...(exclusiveMaximum === true && { maximum: undefined, exclusiveMaximum: maximum }),
  };
  return Object.entries(RULES).flatMap(([keyword, words]) => {
    const value = values[keyword];
    if (value === undefined) return [];
    const shown = keyword === 'enum' ? listOf(value) : [value];
    return clipped(`${words}: ${shown.map((one) => (keyword === 'pattern' ? one : JSON.stringify(one))).join(', ')}`);
  });
}

/** Turns a schema into a tree of fields, in bounded time. */
export class FieldTree {
  private steps = 0;
  /** Some of the schema was too large or too deep to draw. */
  isCut = false;

  constructor(private readonly root: unknown) {}

  /** Yields after each subschema, so that the caller can pause. */
  *read(): Generator<void, Field> {
    return yield* this.field({ name: 'Payload', isLabel: true, isRequired: false }, this.root, [], 0);
  }

  private hasRoom(): boolean {
    if (++this.steps > MOST_STEPS) this.isCut = true;
    return this.steps <= MOST_STEPS;
  }

  /** The schema, and all that apply with it through `$ref` and `allOf`. */
  private partsOf(schema: unknown): SchemaObject[] {
    const parts = new Set([schema].filter(isObject));
    for (const { $ref, allOf } of parts) {
      const target = typeof $ref === 'string' ? resolvePointer(this.root, $ref) : null;
      for (const part of [target, ...listOf(allOf)].filter(isObject)) {
        if (!this.hasRoom()) break;
        parts.add(part);
      }
    }
    return [...parts];
  }

  private *field(
    place: Pick<Field, 'name' | 'isLabel' | 'isRequired'>,
    schema: unknown,
    ancestors: SchemaObject[],
    depth: number,
  ): Generator<void, Field> {
    yield;
    const parts = this.partsOf(schema);
    const first = (keyword: string): unknown => parts.find((part) => part[keyword] !== undefined)?.[keyword];
    const types = [first('type') ?? (first('properties') ? 'object' : [])].flat();
    if (first('nullable') === true && types.length > 0) types.push('null');
    const [format, text] = [first('format'), first('description') ?? first('title')];
    const field: Field = {
      ...place,
      name: clipped(place.name),
      type: clipped(
        schema === false ? 'not allowed' : types.join(' or ') + (typeof format === 'string' ? ` (${format})` : ''),
      ),
      isDeprecated: first('deprecated') === true,
      description: typeof text === 'string' ? clipped(text) : '',
      rules: [],
      children: [],
    };
    const required = new Set<unknown>();
    for (const part of parts) {
      field.rules.push(...rulesOf(part));
      for (const name of listOf(part.required)) required.add(name);
      yield;
    }
    // Two schemas may share a base, so it is recursion only if everything that has members has been met above.
    const holders = parts.filter((part) => !membersOf(part).next().done);
    if (holders.length > 0 && holders.every((part) => ancestors.includes(part))) {
      return { ...field, rules: [...field.rules, 'Recursive: its fields are shown above.'] };
    }
    const path = [...ancestors, ...holders];
    for (const holder of holders) {
      for (const [name, isLabel, member] of membersOf(holder)) {
        this.isCut ||= depth === MOST_DEPTH;
        if (depth === MOST_DEPTH || !this.hasRoom()) return field;
        const inner = { name, isLabel, isRequired: !isLabel && required.has(name) };
        field.children.push(yield* this.field(inner, member, path, depth + 1));
      }
    }
    return field;
  }
}

function* membersOf(schema: SchemaObject): Generator<[name: string, isLabel: boolean, schema: unknown]> {
  const { properties, patternProperties, additionalProperties, prefixItems, items, oneOf, anyOf } = schema;
  for (const [name, member] of entriesOf(properties)) yield [name, false, member];
  for (const [pattern, member] of entriesOf(patternProperties))
    yield [`Each key that matches ${pattern}`, true, member];
  if (isObject(additionalProperties)) yield ['Any other key', true, additionalProperties];
  for (const [index, member] of listOf(prefixItems ?? items).entries()) yield [`Item ${index + 1}`, true, member];
  if (isObject(items)) yield [prefixItems ? 'Each further item' : 'Each item', true, items];
  for (const [index, member] of listOf(oneOf ?? anyOf).entries()) yield [index === 0 ? 'Either' : 'Or', true, member];
}
