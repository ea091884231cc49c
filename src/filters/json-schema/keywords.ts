import { _, type Ajv, type Code, type CodeKeywordDefinition, type KeywordCxt } from 'ajv';
import type { Guard } from './guard.ts';
import { isObject, subschemasOf } from './subschemas.ts';

/* Changes to the code that Ajv generates for its own keywords. Their order and their messages stay. */

const EVERY_TYPE = ['null', 'boolean', 'number', 'string', 'array', 'object'];
/** The keywords besides `type` that can refuse null. */
const APPLY_TO_NULL = ['$ref', '$dynamicRef', '$recursiveRef', 'allOf', 'anyOf', 'oneOf', 'not', 'if', 'enum', 'const'];
const COMPILE_COST_PER_ENTRY = 1250;

type Generate = (cxt: KeywordCxt) => void;

function override(ajv: Ajv, keyword: string, generate: (cxt: KeywordCxt, original: Generate) => void): void {
  const definition = ajv.getKeyword(keyword) as CodeKeywordDefinition | false;
  if (!definition || !definition.code) return;
  const { code } = definition;
  definition.code = (cxt, ruleType) => generate(cxt, () => code.call(definition, cxt, ruleType));
}

function call({ gen }: KeywordCxt, ref: (value: never) => unknown, argument: Code | number): Code {
  return _`${gen.scopeValue('func', { ref })}(${argument})`;
}

/** The same text for values that JSON Schema counts as equal. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`).join()}}`;
}

function firstDuplicate(items: unknown[]): [number, number] | null {
  const seen = new Map<string, number>();
  for (const [i, item] of items.entries()) {
    const text = canonical(item);
    if (seen.has(text)) return [seen.get(text)!, i];
    seen.set(text, i);
  }
  return null;
}

function isAmong(allowed: unknown[]): (value: unknown) => boolean {
  const scalars = new Set(allowed);
  const others = new Set(allowed.filter((value) => value && typeof value === 'object').map(canonical));
  return (value) =>
    value && typeof value === 'object' ? others.size > 0 && others.has(canonical(value)) : scalars.has(value);
}

/** Ajv compares every item with every other, and with every allowed value. */
export function compareByLookup(ajv: Ajv): void {
  override(ajv, 'enum', (cxt) => cxt.pass(call(cxt, isAmong(cxt.schema), cxt.data)));
  override(ajv, 'const', (cxt) => cxt.pass(call(cxt, isAmong([cxt.schema]), cxt.data)));
  override(ajv, 'uniqueItems', (cxt) => {
    if (!cxt.schema) return;
    const pair = cxt.gen.const('pair', call(cxt, firstDuplicate, cxt.data));
    cxt.setParams({ j: _`${pair}[0]`, i: _`${pair}[1]` });
    cxt.fail(pair);
  });
}

/** Ajv keeps an error for each item that `contains` passes over, and copies them all at each `$ref`. */
export function dropErrorsOfContains(ajv: Ajv): void {
  override(ajv, 'contains', (cxt, original) => {
    const subschema = cxt.subschema.bind(cxt);
    cxt.subschema = (place, valid) => {
      const applied = subschema({ ...place, createErrors: false }, valid);
      cxt.reset();
      return applied;
    };
    original(cxt);
  });
}

/** Lets null pass wherever `nullable` is true. Ajv reads it only as an addition to `type`. Changes the schema. */
export function honourNullable(ajv: Ajv, root: unknown): void {
  for (const schema of subschemasOf(root).keys()) {
    if (schema.nullable === true) schema.type ??= EVERY_TYPE;
    if (schema.nullable === false) delete schema.nullable;
  }
  for (const keyword of APPLY_TO_NULL) {
    override(ajv, keyword, (cxt, original) => {
      if (cxt.parentSchema.nullable !== true) return original(cxt);
      // Ajv leaves a branch open for the next keyword, which `block` closes.
      cxt.gen.block(() => {
        cxt.gen.if(_`${cxt.data} !== null`);
        original(cxt);
      });
    });
  }
}

/** Calls the guard before each keyword is compiled, and before each time that it is applied. */
export function guardKeywords(ajv: Ajv, guard: Guard): void {
  for (const keyword of Object.keys(ajv.RULES.all)) {
    override(ajv, keyword, (cxt, original) => {
      const { schema } = cxt;
      const entries = keyword !== 'enum' && typeof schema === 'object' ? Object.keys(schema ?? {}).length : 0;
      guard(COMPILE_COST_PER_ENTRY * (1 + entries));
      cxt.gen.code(call(cxt, guard, 0));
      original(cxt);
    });
  }
}
