import { describe, expect, test } from '@jest/globals';
import { defineModule, z } from 'hookwright';
import { byStatus } from '../../examples/policies/by-status.ts';
import { failuresInARow } from '../../examples/policies/failures-in-a-row.ts';
import { fullJitter } from '../../examples/policies/full-jitter.ts';
import { officeHours } from '../../examples/policies/office-hours.ts';
import { optOutHeader } from '../../examples/policies/opt-out-header.ts';
import { SetupError } from '../../src/base/errors.ts';
import { definitionJsonSchema, keepFor, PolicyCatalog, scheduleOf } from '../../src/policies/index.ts';
import { answer, catalog, draft, ms, play, timesOf, verdictOf } from './support.ts';

const scope = { tenantId: 'acme', webhookId: 'whk_1', status: 'FAILED' };
const saved = (name, definition, version = 1) => ({ name, version, definition });
const keep = (keep) => ({ retention: { use: 'window', keep } });

describe('validation', () => {
  test.each([
    [{ backof: {} }, 'definition: unknown key "backof"; did you mean "backoff"?'],
    [JSON.parse('{"__proto__":{"timeout":"1s"}}'), 'definition: unknown key "__proto__"'],
    [{ backoff: { use: 'tabel' } }, 'definition.backoff.use: unknown backoff module "tabel"; did you mean "table"?'],
    [{ backoff: { use: 'window' } }, 'use one of table, exponential'],
    [{ backoff: { use: 'table', delay: ['1s'] } }, 'definition.backoff: unknown key "delay"; did you mean "delays"?'],
    [{ backoff: { delays: ['1s'] } }, 'definition.backoff.use: is required'],
    [{ backoff: { use: 'table', delays: ['1s', 30] } }, 'definition.backoff.delays[1]: 30 needs a unit'],
    [{ backoff: null }, 'definition.backoff: '],
    [{ timeout: '30' }, 'definition.timeout: "30" needs a unit'],
    [{ timeout: '1h' }, 'definition.timeout: must be from 100ms to 2m'],
    [{ responseBodyChars: 1e6 }, 'definition.responseBodyChars: '],
    [{ responses: { use: 'status-rules', terminal: [200] } }, 'terminal[0]: must be a status from 300 to 599'],
    [{ byEventType: [{ match: 'a b' }] }, 'definition.byEventType[0].match: contains a space'],
    [{ byEventType: [{ match: 'a', backoff: { use: 'x' } }] }, 'definition.byEventType[0].backoff.use: unknown'],
    [keep('1M'), 'definition.retention.keep: "1M" is ambiguous'],
    [{ extends: 'strct' }, 'definition.extends: unknown policy "strct"; did you mean "strict"?'],
    [{ extends: 'draft' }, 'definition.extends: forms a loop (draft -> draft)'],
    [{ extends: 'persistent', ...keep('3d') }, 'definition.resendWithin: 7d is longer than retention'],
    [{ extends: 'x'.repeat(40_000) }, 'use at most 32768'],
    [null, 'definition: '],
  ])('mistake %# is refused by path and cause', (definition, message) => {
    expect(() => draft(definition)).toThrow(
      expect.objectContaining({ code: 'BAD_USER_INPUT', message: expect.stringContaining(message) }),
    );
  });

  test('a preset is read-only, and a name is checked', () => {
    expect(() => catalog.draft('strict', {})).toThrow('name: "strict" is a preset and read-only');
    expect(() => catalog.draft('a b', {})).toThrow('name: must be');
  });

  test.each([
    [{ configured: { gold: { timeout: 5 } } }, 'policies.gold.timeout: 5 needs a unit'],
    [{ configured: { child: { extends: 'gold' }, gold: keep('x') } }, 'policies.gold.retention.keep'],
    [{ configured: { a: { extends: 'b' }, b: { extends: 'a' } } }, 'forms a loop (a -> b -> a)'],
    [{ configured: { standard: {} } }, 'is a preset'],
    [{ modules: [{ ...fullJitter, name: 'table' }] }, 'modules[0]: there is already a backoff module "table"'],
    [{ modules: [fullJitter, { ...byStatus, options: {} }] }, 'modules[1]: options must be a zod schema'],
  ])('config mistake %# stops start-up', (sources, message) => {
    expect(() => new PolicyCatalog(sources)).toThrow(SetupError);
    expect(() => new PolicyCatalog(sources)).toThrow(message);
  });
});

describe('the catalogue', () => {
  const family = new PolicyCatalog({
    configured: { base: { extends: 'strict', selectable: true } },
    saved: [
      saved('child', { extends: 'parent', resendWithin: '20d' }),
      saved('parent', { extends: 'base', timeout: '4s' }, 3),
    ],
  });

  test('inherits through every source, except selectable', () => {
    expect(family.get('child').definition).toMatchObject({ timeout: '4s', responseBodyChars: 1000, selectable: false });
    expect(family.get('base').selectable).toBe(true);
    expect(['strict', 'base', 'child'].map((name) => family.get(name).source)).toEqual(['PRESET', 'CONFIG', 'SAVED']);
    expect(family.dependentsOf('base')).toEqual(['child', 'parent']);
  });

  test('a slot that is given replaces the inherited one whole', () => {
    expect(verdictOf(draft({ backoff: { use: 'table', delays: ['10s'] } }), { random: 0 }).retryAtMs).toBe(10_000);
  });

  test('a draft takes the next version and changes nothing', () => {
    expect(family.draft('parent', keep(' Forever ')).version).toBe(4);
    expect(family.get('parent').version).toBe(3);
  });

  test('a draft may not break or loop through its dependents', () => {
    expect(() => family.draft('parent', keep('7d'))).toThrow('would break "child", which extends it, at resendWithin');
    expect(() => family.draft('parent', { extends: 'child' })).toThrow('(parent -> child -> parent)');
  });

  test('a complete definition compiles by itself, and can be saved as it is', () => {
    for (const policy of family.all()) {
      const stored = JSON.parse(JSON.stringify(policy.definition));
      expect(scheduleOf(catalog.revive({ name: 'copy', version: 7 }, stored))).toEqual(scheduleOf(policy));
      expect(draft(stored).definition).toEqual(policy.definition);
    }
  });

  test.each([
    ['module', { backoff: { use: 'gone' }, retention: { use: 'gone' } }],
    ['parent', { extends: 'gone' }],
    ['shape', 'gone'],
  ])('a saved policy that has lost its %s still retries, deletes nothing and reports it', (_, definition) => {
    const policy = new PolicyCatalog({ saved: [saved('old', definition)] }).get('old');
    expect(policy.problems).not.toEqual([]);
    expect(verdictOf(policy).retryAtMs).toBe(5000);
    expect(verdictOf(policy).faults).toContainEqual(expect.objectContaining({ slot: 'backoff' }));
    expect(keepFor(policy, scope)).toMatchObject({ keepMs: null, faults: [{ slot: 'retention' }] });
  });

  test('every option and key is described for a form, with durations as text', () => {
    const schemas = [definitionJsonSchema(), ...catalog.describeModules().map(({ optionsSchema }) => optionsSchema)];
    const properties = schemas.flatMap(({ properties }) => Object.entries(properties));
    expect(properties.filter(([, { description }]) => !description)).toEqual([]);
    expect(Object.fromEntries(properties).first).toMatchObject({ type: 'string', format: 'duration-text' });
  });
});

describe('a broken module', () => {
  const using = (slot, decide, options = {}) =>
    draft({ [slot]: { use: 'mine', ...options } }, [
      defineModule({ slot, name: 'mine', options: z.object({ list: z.array(z.int()).optional() }), decide }),
    ]);
  const fail = () => {
    throw new Error('broken');
  };

  test.each([
    ['throws', fail],
    ['returns nothing', () => undefined],
    ['returns a number', () => 1000],
    ['returns NaN', () => ({ delayMs: NaN, reason: '' })],
    ['returns a negative delay', () => ({ delayMs: -1, reason: '' })],
    ['returns an absurd delay', () => ({ delayMs: 1e15, reason: '' })],
    ['rejects', async () => fail()],
    ['changes the incident', (_, { health }) => ({ delayMs: health.incident.failures++, reason: '' })],
    ['changes the headers', (_, { response }) => ({ delayMs: (response.headers.a = 1), reason: '' })],
    ['changes its options', ({ list }) => ({ delayMs: list.pop(), reason: '' })],
  ])('that %s gives way to the standard backoff', (_, decide) => {
    expect(verdictOf(using('backoff', decide, { list: [1] }))).toMatchObject({
      retryAtMs: 5000,
      reason: expect.stringContaining('the backoff module "mine" failed'),
      health: { incident: { failures: 1 } },
      faults: [{ slot: 'backoff', module: 'mine' }],
    });
  });

  test('gives way to the standard responses and notices', () => {
    expect(verdictOf(using('responses', fail), { outcome: answer(410) }).disableReason).toMatch('410');
    expect(verdictOf(using('notify', fail), { attemptNumber: 4 }).notices).toMatchObject([{ kind: 'FAILING' }]);
  });

  test('disables nothing and deletes nothing', () => {
    expect(play(using('disable', fail), '500', { eventEveryMs: ms('12h') })).toMatchObject({
      disabledAtMs: null,
      faults: [{ slot: 'disable', module: 'mine', message: 'broken' }],
    });
    for (const decide of [fail, () => ({ keepMs: 0 }), () => ({})]) {
      expect(keepFor(using('retention', decide), scope)).toMatchObject({ keepMs: null, faults: [{ module: 'mine' }] });
    }
  });

  test('cannot make a reason that is unfit to store', () => {
    const { reason } = verdictOf(using('backoff', () => ({ delayMs: 1, reason: '\0\ud800\n'.repeat(1000) })));
    expect(reason).toMatch(/^[ -~]{1,400}$/);
  });

  test('that never gives up has a bounded schedule and simulation', () => {
    const policy = using('backoff', () => ({ delayMs: 0, reason: '' }));
    expect(scheduleOf(policy)).toHaveLength(1000);
    expect(play(policy, '500')).toMatchObject({ isCutShort: true, isTruncated: true });
  });
});

describe('the example modules', () => {
  const using = (module, options) => draft({ [module.slot]: { use: module.name, ...options } }, [module]);

  test('full-jitter waits under a doubling ceiling', () => {
    const policy = using(fullJitter, { first: '10s', max: '30s', attempts: 4 });
    expect(scheduleOf(policy).map(({ delaySeconds }) => delaySeconds)).toEqual([0, 5, 10, 15]);
  });

  test('opt-out-header lets a receiver stop retries', () => {
    const policy = using(optOutHeader, { header: 'X-No-Retry' });
    expect(verdictOf(policy, { outcome: answer(500, { 'x-no-retry': '1' }) }).status).toBe('FAILED');
    expect(verdictOf(policy).status).toBe('ATTEMPTING');
  });

  test('office-hours waits for the morning', () => {
    const run = play(using(officeHours, { fromHour: 8, untilHour: 17 }), '500 for 2d', { eventEveryMs: ms('1h') });
    expect(timesOf(run, 'FAILING notice')).toEqual([ms('8h')]);
  });

  test('failures-in-a-row disables at its count', () => {
    expect(play(using(failuresInARow, { count: 3 }), '500').disabledAtMs).toBe(ms('5m5s'));
  });

  test('by-status keeps failures longer', () => {
    const policy = using(byStatus, { delivered: '3d', failed: '90d' });
    const kept = ['FAILED', 'DELIVERED', null].map((status) => keepFor(policy, { ...scope, status }).keepMs);
    expect(kept).toEqual(['90d', '3d', '3d'].map(ms));
  });

  test('a misspelt option is refused although the schema is not strict', () => {
    expect(() => using(failuresInARow, { cuont: 3 })).toThrow('did you mean "count"?');
  });
});
