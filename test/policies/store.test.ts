import { describe, expect, test } from '@jest/globals';
import { z } from 'zod';
import { byStatus } from '../../examples/policies/by-status.ts';
import { failuresInARow } from '../../examples/policies/failures-in-a-row.ts';
import { fullJitter } from '../../examples/policies/full-jitter.ts';
import { officeHours } from '../../examples/policies/office-hours.ts';
import { optOutHeader } from '../../examples/policies/opt-out-header.ts';
import { SLOTS } from '../../src/policies/index.ts';
import { useService } from '../support/service.ts';
import { eventually } from '../support/until.ts';
import { ask, delays, keep, mutate, retainAfter, save, settled } from './service-support.ts';

const broken = SLOTS.map((slot) => ({
  slot,
  name: 'broken',
  options: z.object({}),
  decide() {
    throw new Error('out of order');
  },
}));
const service = useService({
  modules: [fullJitter, optOutHeader, officeHours, failuresInARow, byStatus, ...broken],
  policies: { house: delays('1m') },
});
// In the same database, and sending nothing, so that only `service` needs its clock moved.
const other = useService(
  () => ({ databaseUrl: service.databaseUrl, modules: broken, policies: { house: delays('1m') } }),
  { role: 'api' },
);

const refusal = (code, text) => ({ code, message: expect.stringContaining(text) });
const noticesOf = async (where, ...values) =>
  service.core.db.query(`select kind, message from notice where ${where} order by id`, values);

describe('saving', () => {
  test('makes versions with author and time, and a rollback is the next one', async () => {
    const { api } = service;
    expect(await save(api, ' own ', delays('1s'), { expectedVersion: 0 })).toEqual({ name: 'own', version: 1 });
    await save(api, 'own', delays('2s'), { expectedVersion: 1 });
    await expect(save(api, 'own', {}, { expectedVersion: 1 })).rejects.toMatchObject(refusal('CONFLICT', 'version 2'));
    expect(await mutate(api, 'rollbackPolicy', { name: 'own', version: 1 }, 'version source written problems')).toEqual(
      {
        version: 3,
        source: 'SAVED',
        written: JSON.stringify(delays('1s')),
        problems: [],
      },
    );
    const { nodes } = await ask(api, 'policyVersions', { name: 'own' }, 'nodes { version cause author createdAt }');
    expect(nodes.map(({ cause }) => cause)).toEqual(['Rolled back to version 1', 'Saved', 'Saved']);
    expect(nodes[0].author).toBe((await api.call('{ me { name } }')).name);
    expect(Math.abs(Date.parse(nodes[0].createdAt) - service.now().getTime())).toBeLessThan(60_000);
    await expect(mutate(api, 'rollbackPolicy', { name: 'own', version: 9 })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
  });

  test('of callers who expect one version, through two processes, one wins', async () => {
    const saves = [service, other, service, other].map(({ api }) => save(api, 'raced', {}, { expectedVersion: 0 }));
    const results = await Promise.allSettled(saves);
    expect(results.map((result) => result.reason?.code ?? 'ok').sort()).toEqual([
      'CONFLICT',
      'CONFLICT',
      'CONFLICT',
      'ok',
    ]);
  });

  test.each([
    ['strict', '{}', 'BAD_USER_INPUT', 'is a preset and read-only'],
    ['house', '{}', 'BAD_USER_INPUT', 'config file and read-only'],
    ['bad', '{\n"timeout": "1s"\n"probe": null}', 'BAD_USER_INPUT', 'line 3, column 1: a comma is missing'],
    ['bad', '{"probe": null, "probe": null}', 'BAD_USER_INPUT', '"probe" is given twice'],
    ['bad', '{"__proto__": {}}', 'BAD_USER_INPUT', 'unknown key "__proto__"'],
    ['bad', '', 'BAD_USER_INPUT', 'a value is due'],
    ['bad', '{"timeout": 5}', 'BAD_USER_INPUT', 'definition.timeout: 5 needs a unit'],
    ['bad', '['.repeat(60_000), 'BAD_USER_INPUT', 'nested deeper than 32'],
    ['bad', ' '.repeat(70_000), 'LIMIT_EXCEEDED', 'the limit is 65536'],
  ])('refuses mistake %#', async (name, definition, code, text) => {
    await expect(mutate(service.api, 'savePolicy', { name, definition })).rejects.toMatchObject(refusal(code, text));
  });

  test("a decision under a parent's change names a version that holds what was inherited", async () => {
    const { api } = service;
    await save(api, 'parent', delays('1h', '1h'));
    await save(api, 'child', { extends: 'parent' });
    await save(api, 'aloof', { extends: 'parent', ...delays('9h') });
    const hook = await service.hook(500, { policy: 'child' });
    await api.publish(hook.tenantId);
    await settled(api, hook.id, 'ATTEMPTING');
    await save(api, 'parent', delays());
    await service.advance('1h');
    const [{ attempts }] = await settled(api, hook.id, 'FAILED');
    const explained = attempts.map(async ({ decision: { policyName: name, policyVersion: version } }) => {
      const { definition, cause } = await ask(api, 'policyVersion', { name, version }, 'definition cause');
      return [JSON.parse(definition).backoff.delays, cause];
    });
    expect(await Promise.all(explained)).toEqual([
      [['1h', '1h'], 'Saved'],
      [[], 'Inherited from "parent"'],
    ]);
    expect(await ask(api, 'policy', { name: 'aloof' }, 'version')).toEqual({ version: 1 });
  });
});

describe('assigning and deleting', () => {
  test("a webhook's policy comes before its tenant's, and that before the default", async () => {
    const { api } = service;
    const hook = await service.hook();
    const inForce = async () => (await other.api.webhook(hook.id, 'policy { name }')).policy.name;
    await mutate(api, 'assignPolicy', { name: 'steady', asDefault: true });
    expect([await inForce(), await other.api.call('{ settings { defaultPolicy } }')]).toEqual([
      'steady',
      { defaultPolicy: 'steady' },
    ]);
    await mutate(api, 'assignPolicy', { name: 'house', tenantId: hook.tenantId });
    expect(await inForce()).toBe('house');
    await api.updateWebhook(hook.id, { policy: 'strict' });
    expect(await inForce()).toBe('strict');
    expect(await mutate(api, 'assignPolicy', { asDefault: true })).toEqual({ name: 'standard', version: 1 });
    await expect(mutate(api, 'assignPolicy', { name: 'strict' })).rejects.toMatchObject({ code: 'BAD_USER_INPUT' });
  });

  test("a tenant's key chooses among selectable policies, and changes none", async () => {
    await save(service.api, 'offered', { selectable: true });
    const api = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'chooser' });
    const { id } = await api.createWebhook({ url: service.receiver.origin, tenantId: null, policy: 'offered' });
    for (const change of [
      () => api.updateWebhook(id, { policy: 'strict' }),
      () => save(api, 'offered', {}),
      () => mutate(api, 'assignPolicy', { name: 'offered', tenantId: 'chooser' }),
      () => api.webhook(id, 'policy { written }'),
    ]) {
      await expect(change()).rejects.toMatchObject({ code: 'FORBIDDEN' });
    }
  });

  test('a policy in use cannot be deleted, and a deleted one keeps its versions', async () => {
    const { api } = service;
    const remove = (name) => mutate(api, 'deletePolicy', { name });
    await save(api, 'used', {});
    await save(api, 'heir', { extends: 'used' });
    const hook = await service.hook(200, { policy: 'used' });
    await mutate(api, 'assignPolicy', { name: 'used', tenantId: 'user' });
    await mutate(api, 'assignPolicy', { name: 'used', asDefault: true });
    await expect(remove('used')).rejects.toThrow(
      `is the default, and is assigned to the tenant user, and is assigned to the webhook ${hook.id}, and is extended by "heir"`,
    );
    await expect(remove('house')).rejects.toThrow('read-only');
    await mutate(api, 'assignPolicy', { asDefault: true });
    await mutate(api, 'assignPolicy', { tenantId: 'user' });
    await api.mutate('deleteWebhook', { id: hook.id });
    await remove('heir');
    await remove('used');
    expect(await ask(other.api, 'policy', { name: 'used' }, 'name')).toBeNull();
    expect(await mutate(api, 'rollbackPolicy', { name: 'used', version: 1 })).toEqual({ name: 'used', version: 2 });
  });

  test('of an assignment and a deletion that race, exactly one succeeds', async () => {
    const hook = await service.hook();
    for (let round = 0; round < 9; round++) {
      const name = `fleeting${round}`;
      await save(service.api, name, {});
      const assign = [
        () => other.api.createWebhook({ url: hook.url, policy: name }),
        () => other.api.updateWebhook(hook.id, { policy: name }),
        () => mutate(other.api, 'assignPolicy', { name, tenantId: name }),
      ][round % 3];
      const results = await Promise.allSettled([assign(), mutate(service.api, 'deletePolicy', { name })]);
      expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    }
  });
});

describe('two processes', () => {
  test('a change reaches the other unasked', async () => {
    await save(other.api, 'spread', { timeout: '7s' });
    expect(other.core.policies.catalog.get('spread').baseRule.timeoutMs).toBe(7000);
    await eventually(() => expect(service.core.policies.catalog.get('spread').baseRule.timeoutMs).toBe(7000));
  });

  test('a policy can be assigned through a process that has not heard of it yet', async () => {
    const listeners = ['policy', 'setting'].map((event) => [event, other.core.listener.listeners(event)]);
    for (const [event] of listeners) other.core.listener.removeAllListeners(event);
    await save(service.api, 'fresh', delays());
    const endpoint = service.receiver.endpoint(500);
    const { id, tenantId } = await other.api.createWebhook({ url: endpoint.url, policy: 'fresh' });
    for (const [event, all] of listeners) all.forEach((listener) => other.core.listener.on(event, listener));
    await service.api.publish(tenantId);
    const [{ attempts }] = await settled(service.api, id, 'FAILED');
    expect(attempts).toMatchObject([{ decision: { policyName: 'fresh', policyVersion: 1 } }]);
  });
});

describe('confirmDeletion', () => {
  test('every way to shorten retention is refused with the count, and changes nothing', async () => {
    const { api } = service;
    await save(api, 'minute', keep('1m'));
    await save(api, 'base', keep('2m'));
    await save(api, 'base', keep('60d'));
    await save(api, 'plan', { extends: 'base' });
    const hook = await service.hook();
    const { tenantId } = hook;
    await mutate(api, 'assignPolicy', { name: 'plan', tenantId });
    await api.publishMany(tenantId, 2);
    await settled(api, hook.id, 'DELIVERED', 'DELIVERED');

    const counted = (text) => refusal('CONFLICT', `confirmDeletion: retention would delete ${text}`);
    const all = counted('2 deliveries and 2 events sooner');
    await expect(save(api, 'plan', keep('1m'))).rejects.toThrow('(after 1m instead of 60d)');
    await expect(save(api, 'base', keep('59d'))).rejects.toMatchObject(all);
    await expect(mutate(api, 'rollbackPolicy', { name: 'base', version: 1 })).rejects.toMatchObject(all);
    await expect(mutate(api, 'assignPolicy', { name: 'minute', tenantId })).rejects.toMatchObject(all);
    await expect(mutate(api, 'assignPolicy', { tenantId })).rejects.toMatchObject(all);
    await expect(api.updateWebhook(hook.id, { policy: 'minute' })).rejects.toMatchObject(
      counted('2 deliveries and 0 events'),
    );
    await expect(mutate(api, 'assignPolicy', { name: 'minute', asDefault: true })).rejects.toMatchObject(counted(''));
    expect(await api.webhook(hook.id, 'policy { name version }')).toEqual({ policy: { name: 'plan', version: 1 } });

    await save(api, 'base', keep('forever'));
    await save(api, 'base', keep('59d'), { confirmDeletion: true });
    const update = `mutation { updateWebhook(id: "${hook.id}", input: { policy: "minute" }, confirmDeletion: true) { id } }`;
    await api.call(update);
    await retainAfter(service, '2m');
    expect(await api.deliveries({ tenantId })).toEqual([]);
  });
});

describe('modules', () => {
  test('are listed with their schemas', async () => {
    const modules = await service.api.call('{ policyModules { slot name isBuiltIn optionsSchema } }');
    const module = modules.find(({ name }) => name === 'full-jitter');
    expect(module).toMatchObject({ slot: 'backoff', isBuiltIn: false });
    expect(JSON.parse(module.optionsSchema).required).toEqual(['first', 'max', 'attempts']);
    expect(JSON.parse(await service.api.call('{ policySchema }')).properties).toHaveProperty('byEventType');
  });

  test('one from the config decides in each slot', async () => {
    const { api } = service;
    await save(api, 'custom', {
      backoff: { use: 'full-jitter', first: '10m', max: '1h', attempts: 5 },
      responses: { use: 'opt-out-header', header: 'x-no-retry' },
      notify: { use: 'office-hours', fromHour: 0, untilHour: 24 },
      disable: { use: 'failures-in-a-row', count: 2 },
      retention: { use: 'by-status', delivered: '1h', failed: '3h' },
    });
    const hook = await service.hook(200, { policy: 'custom' });
    await api.publish(hook.tenantId);
    await settled(api, hook.id, 'DELIVERED');
    hook.answer = 500;
    await api.publish(hook.tenantId);
    const [, { attempts }] = await settled(api, hook.id, 'DELIVERED', 'ATTEMPTING');
    expect(attempts[0].decision.reason).toMatch(/^Retry in 5m/);
    hook.answer = (_, response) => void response.writeHead(500, { 'x-no-retry': '1' }).end();
    await service.advance('5m');
    await settled(api, hook.id, 'DELIVERED', 'FAILED');
    expect(await api.webhook(hook.id)).toMatchObject({ disabledReason: '2 attempts failed in a row' });
    expect(await noticesOf('webhook_id = $1', hook.id)).toMatchObject([{ kind: 'FAILING' }, { kind: 'DISABLED' }]);
    await retainAfter(service, '1h');
    expect(await api.deliveries({ webhookId: hook.id }, 'status')).toMatchObject([{ status: 'FAILED' }]);
    await retainAfter(service, '2h');
    expect(await api.deliveries({ webhookId: hook.id })).toEqual([]);
  });

  test('one that throws falls back, is reported and loses nothing', async () => {
    const { api } = service;
    await save(api, 'faulty', Object.fromEntries(SLOTS.map((slot) => [slot, { use: 'broken' }])));
    const hook = await service.hook(500, { policy: 'faulty' });
    await api.publish(hook.tenantId);
    const [{ attempts }] = await settled(api, hook.id, 'ATTEMPTING');
    expect(attempts[0].decision.reason).toMatch(/^Retry in 5s.*the backoff module "broken" failed/);
    hook.answer = 200;
    await service.advance('5s');
    await settled(api, hook.id, 'DELIVERED');
    await retainAfter(service, '40d');
    expect(await api.deliveries({ webhookId: hook.id })).toHaveLength(1);
    const reported = (await noticesOf(`message like '%out of order'`)).map(({ message }) => message.split(' ')[1]);
    expect(new Set(reported)).toEqual(new Set(SLOTS));
  });

  test('byEventType gives up on one type sooner, and the attempt names the rule', async () => {
    const { api } = service;
    await save(api, 'codes', { byEventType: [{ match: 'otp.*', ...delays() }] });
    const hook = await service.hook(500, { policy: 'codes' });
    await api.publishMany(hook.tenantId, [{ type: 'otp.sent' }, { type: 'order.created' }]);
    const deliveries = await settled(api, hook.id, 'FAILED', 'ATTEMPTING');
    expect(deliveries.map(({ attempts }) => attempts[0].decision.rule)).toEqual(['otp.*', null]);
  });
});

describe('simulating', () => {
  test('a draft gives its schedule and its timeline, and is not saved', async () => {
    const { api } = service;
    const definition = JSON.stringify(delays('1h', '2h'));
    const { schedule } = await ask(api, 'draftPolicy', { definition }, 'schedule { elapsedSeconds }');
    expect(schedule.map(({ elapsedSeconds }) => elapsedSeconds)).toEqual([0, 3600, 10_800]);
    const { timeline } = await api.call(
      'query ($input: SimulatePolicyInput!) { simulatePolicy(input: $input) { timeline { kind noticeKind attempt { status } } } }',
      { input: { definition, script: '500 for two hours, then 200' } },
    );
    expect(timeline.map((entry) => entry.noticeKind ?? entry.attempt.status)).toEqual([
      500,
      500,
      'FAILING',
      200,
      'RECOVERED',
    ]);
    await ask(api, 'draftPolicy', { definition, name: 'unsaved' }, 'name');
    expect(await ask(api, 'policy', { name: 'unsaved' }, 'name')).toBeNull();
  });

  test('a replay tells what a draft would have done with recorded attempts', async () => {
    const { api } = service;
    const since = service.now();
    const flaky = await service.hook(500, { policy: 'house' });
    const { tenantId } = flaky;
    const gone = await service.hook(410, { tenantId });
    await api.publish(tenantId);
    const [{ id }] = await settled(api, flaky.id, 'ATTEMPTING');
    await settled(api, gone.id, 'ATTEMPTING');
    flaky.answer = 200;
    await service.advance('1m');
    await settled(api, flaky.id, 'DELIVERED');
    await service.advance('2h');

    const replay = (input) =>
      api.call(
        `query ($input: ReplayPolicyInput!) { replayPolicy(input: $input) {
          attempts attemptsAvoided givenUpButDelivered { samples { deliveryId } } spared { count }
          notices { failing { count } } deleted { deliveries attempts } cutShortAt
        } }`,
        { input: { since, tenantId, ...input } },
      );
    const definition = JSON.stringify({ ...delays(), ...keep('1h'), responses: { use: 'status-rules' } });
    expect(await replay({ definition })).toEqual({
      attempts: 3,
      attemptsAvoided: 1,
      givenUpButDelivered: { samples: [{ deliveryId: id }] },
      spared: { count: 1 },
      notices: { failing: { count: 2 } },
      deleted: { deliveries: 1, attempts: 2 },
      cutShortAt: null,
    });
    expect(await replay({ name: 'house', decidedBy: 'house' })).toMatchObject({
      attempts: 2,
      attemptsAvoided: 0,
      deleted: { attempts: 0 },
    });
    expect(await replay({ name: 'house', since: service.now() })).toMatchObject({ attempts: 0 });
  });
});
