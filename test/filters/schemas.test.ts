import { afterAll, describe, expect, test } from '@jest/globals';
import { checkSchema, compileSchema } from '../../src/filters/json-schema/compile.ts';
import { unguarded } from '../../src/filters/json-schema/guard.ts';
import { InlineSchema } from '../../src/filters/json-schema/inline.ts';
import { SchemaThreads } from '../../src/filters/json-schema/threads.ts';

const check = (schema: object) => () => checkSchema(JSON.stringify(schema));
const problemOf = (schema: object, value: unknown) => compileSchema(JSON.stringify(schema), unguarded)(value);

/** Each level tries the next one twice. */
const doubling = {
  $ref: '#/$defs/0',
  $defs: Object.fromEntries(
    Array.from({ length: 41 }, (_, i) => [
      i,
      i < 40 ? { allOf: Array(2).fill({ $ref: `#/$defs/${i + 1}` }) } : { minimum: 0 },
    ]),
  ),
};

describe('nullable', () => {
  const $defs = { pet: { type: 'object', required: ['name'] } };
  const pet = { $ref: '#/$defs/pet' };

  test.each([
    [{ allOf: [pet] }, { name: 'a' }, {}],
    [{ type: 'object', allOf: [pet] }, { name: 'a' }, {}],
    [{ oneOf: [pet, { type: 'string' }] }, 'a', 1],
    [{ anyOf: [pet, { type: 'string' }] }, 'a', 1],
    [pet, { name: 'a' }, 1],
    [{ type: 'string', enum: ['a'] }, 'a', 'b'],
    [{ const: 1 }, 1, 2],
    [{ not: { type: ['null', 'string'] } }, 1, 'a'],
    [{ allOf: [{ properties: { a: true } }], unevaluatedProperties: false }, { a: 1 }, { b: 1 }],
  ])('beside %j adds null and nothing else', (rest, good, bad) => {
    const field = { nullable: true, ...rest };
    for (const x of [field, { anyOf: [field, false] }, { $ref: '#/components/schemas/field' }]) {
      const schema = { $defs, components: { schemas: { field } }, properties: { x } };
      check(schema)();
      expect([null, good, bad].map((value) => problemOf(schema, { x: value }) === null)).toEqual([true, true, false]);
    }
  });

  test('false adds nothing, and a property or value of that name is left alone', () => {
    expect(problemOf({ $defs, nullable: false, allOf: [pet] }, null)).toContain('must be object');
    expect(problemOf({ properties: { nullable: false } }, { nullable: 1 })).toContain('/nullable');
    expect(problemOf({ const: { nullable: true } }, { nullable: true })).toBeNull();
  });
});

describe('saving', () => {
  test.each([
    [{ requried: ['a'] }, /"requried" at the top level .* "required"/],
    [{ properties: { a: { tpye: 'string' } } }, /"tpye" at \/properties\/a .* "type"/],
    [{ items: { maxlength: 1 } }, /"maxLength"/],
    [{ anyOf: [{ additional_properties: false }] }, /"additionalProperties"/],
    [{ ref: '#' }, /"\$ref"/],
    [{ $ref: '#/components/a', components: { a: { minimun: 1 } } }, /at \/components\/a .* "minimum"/],
    [{ pattern: '^(?=.*a)' }, /backtracking: it has a lookahead/],
    [{ propertyNames: { pattern: '(a)\\1' } }, /at \/propertyNames .* backreference/],
    [{ patternProperties: { '^(?!x-)': true } }, /at \/patternProperties .* lookahead/],
    [{ pattern: '(a{1000}){1000}' }, /too large/],
  ])('refuses %j', (schema, message) => {
    expect(check(schema)).toThrow(message);
  });

  test.each([
    { properties: { requried: true, tpye: { default: { tpye: 1 } } }, $defs: { itmes: true } },
    { 'x-type': { requried: 1 }, example: { tpye: 1 }, examples: [{ pattern: '(?=a)' }], enum: [{ tpye: 1 }] },
    { comment: '', note: '', name: '', version: 1, enumNames: [], markdownDescription: '', discriminator: {} },
  ])('accepts %j', (schema) => {
    expect(check(schema)).not.toThrow();
  });
});

describe('equality', () => {
  test.each([
    ['[{"a":1,"b":[2]}, 3, {"b":[2.0],"a":1}]', 'items ## 0 and 2'],
    ['[0, -0]', 'items ## 0 and 1'],
    ['[{"valueOf":1}, {"valueOf":1}]', 'items ## 0 and 1'],
  ])('%s has a duplicate', (json, problem) => {
    expect(problemOf({ uniqueItems: true }, JSON.parse(json))).toContain(problem);
    expect(problemOf({ uniqueItems: false }, JSON.parse(json))).toBeNull();
  });

  test('values that look alike are distinct', () => {
    expect(
      problemOf({ uniqueItems: true }, [1, '1', [1], '[1]', null, 'null', {}, [], ['a,b'], ['a', 'b']]),
    ).toBeNull();
  });

  test('uniqueItems reads each item once', () => {
    let reads = 0;
    const items = Array.from({ length: 15_000 }, (_, id) => ({
      get id() {
        reads++;
        return id;
      },
    }));
    expect(problemOf({ uniqueItems: true }, items)).toBeNull();
    expect(reads).toBe(items.length);
  });

  test('enum takes objects in any order of fields', () => {
    const schema = { enum: ['a', null, { a: 1, b: 2 }] };
    expect([{ b: 2, a: 1 }, null, 'a'].map((value) => problemOf(schema, value))).toEqual([null, null, null]);
    expect(problemOf(schema, { a: 1 })).toContain('allowed values (["a",null');
  });
});

test('contains counts the items that fit, and says nothing of the others', () => {
  const schema = {
    contains: { $ref: '#/$defs/a' },
    maxContains: 2,
    $defs: { a: { type: 'array', items: { $ref: '#' } } },
  };
  const others = Array(200_000).fill(1);
  expect(problemOf(schema, [...others, []])).toBeNull();
  for (const items of [others, [[], 1, [], []]]) {
    expect(problemOf(schema, items)).toBe('the top level must contain at least 1 and no more than 2 valid item(s)');
  }
});

describe('the event loop', () => {
  const inline = (schema: object, value: unknown) =>
    new InlineSchema(JSON.stringify(schema)).problemOf(value, JSON.stringify(value).length);
  const many = Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [i, { minLength: 1 }]));

  test.each([
    ['references that multiply', doubling, 1],
    ['a pattern that backtracks', { pattern: '^(?=a)' }, 'a'],
    ['a large pattern on a long text', { pattern: 'a.{500}b' }, 'a'.repeat(10_000)],
    ['a URL full of colons', { format: 'url' }, `http://${':@'.repeat(10_000)}`],
    ['a large payload', { type: 'string' }, 'a'.repeat(500_000)],
    ['a schema that is slow to compile', { properties: many }, {}],
  ])('leaves to a thread %s', (_, schema, value) => {
    expect(inline(schema, value)).toBeUndefined();
  });
});

describe('threads', () => {
  const threads = new SchemaThreads(1000);
  afterAll(() => threads.close());
  const task = (schema: object, value: unknown) => ({ schema: JSON.stringify(schema), payload: JSON.stringify(value) });

  test('work that would not end is stopped, and the thread goes on', async () => {
    const backtracking = { pattern: '^(?=a)(a+)+$' };
    expect(await threads.run('a', task(doubling, 1))).toEqual({ ranOutOf: 'time' });
    expect(await threads.run('a', task(backtracking, `${'a'.repeat(60)}!`))).toEqual({ ranOutOf: 'time' });
    expect(await threads.run('a', task(backtracking, 'aa'))).toEqual({ problem: null });
  });

  test("a tenant does not wait for another's queue, and closing ends all work", async () => {
    const own = new SchemaThreads(600_000);
    const endless = Promise.allSettled(Array.from({ length: 10 }, () => own.run('noisy', task(doubling, 1))));
    const answer = await own.run('quiet', task({ type: 'number' }, 1));
    await own.close();
    expect(answer).toEqual({ problem: null });
    expect((await endless).map(({ status }) => status)).toEqual(Array(10).fill('rejected'));
  });
});
