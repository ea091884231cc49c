import { describe, expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';
import { ask, delays, keep, mutate, retainAfter, save, settled } from './support.ts';

const policies = { house: delays('1m') };
const service = useService({ policies });
// In the same database, and sending nothing, so that only `service` needs its clock moved.
const other = useService(() => ({ databaseUrl: service.databaseUrl, policies }), { role: 'api' });

const refusal = (code, text) => ({ code, message: expect.stringContaining(text) });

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
    expect(other.deps.policies.catalog.get('spread').baseRule.timeoutMs).toBe(7000);
    await eventually(() => expect(service.deps.policies.catalog.get('spread').baseRule.timeoutMs).toBe(7000));
  });

  test('a policy can be assigned through a process that has not heard of it yet', async () => {
    const listeners = ['policy', 'setting'].map((event) => [event, other.deps.listener.listeners(event)]);
    for (const [event] of listeners) other.deps.listener.removeAllListeners(event);
    await save(service.api, 'fresh', delays());
    const endpoint = service.receiver.endpoint(500);
    const { id, tenantId } = await other.api.createWebhook({ url: endpoint.url, policy: 'fresh' });
    for (const [event, all] of listeners) all.forEach((listener) => other.deps.listener.on(event, listener));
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

test('policies that the database lost in a failover go, and the next change is taken in', async () => {
  const { api, deps } = service;
  await save(api, 'lost', {});
  await deps.db.query(`delete from policy where name = 'lost'; update setting set policy_revision = 0`);
  deps.listener.emit('connected');
  await deps.policies.refresh();
  expect(deps.policies.catalog.get('lost')).toBeUndefined();
  await save(api, 'later', {});
  expect(deps.policies.catalog.get('later')).toBeDefined();
});
