import { expect, test } from '@jest/globals';
import { applyRetention } from '../../../src/jobs/retention.ts';
import { addDeliveries, startCycles } from '../../../src/queue/sql/requeue.ts';
import { startTestService, useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { ask, delays, keep, mutate, retainAfter, save, settled } from '../policy-store/support.ts';

const service = useService({
  policies: {
    hour: { ...keep('1h'), ...delays() },
    patient: { ...keep('1h'), ...delays('5h') },
    day: keep('1d'),
    forever: keep('forever'),
    retiring: keep('400d'),
  },
});

const sql = (text, ...values) => service.deps.db.query(text, values);

async function hookUnder(tenantPolicy, answer = 200, input = {}) {
  const hook = await service.hook(answer, input);
  await mutate(service.api, 'assignPolicy', { name: tenantPolicy, tenantId: hook.tenantId });
  return hook;
}

async function rowsOf({ tenantId }) {
  const count = (table) => `(select count(*) from ${table} where tenant_id = $1)`;
  const [{ counts }] = await sql(
    `select concat_ws(' ', ${['event', 'delivery', 'attempt'].map(count)}) as counts`,
    tenantId,
  );
  return counts;
}

/** The tables in which a row holds this text. */
async function tablesWith(text) {
  const tables = await sql(`select tablename from pg_tables where schemaname = 'hookwright'`);
  const searches = tables.map(
    ({ tablename }) => `select '${tablename}' as name from "${tablename}" t where strpos(t::text, $1) > 0`,
  );
  return (await sql(searches.join(' union '), text)).map(({ name }) => name).sort();
}

test('every preset keeps for 30 days, and a plan on a tenant for 7', async () => {
  const { api } = service;
  await save(api, 'week', { extends: 'persistent', ...keep('7d') });
  const hooks = [];
  for (const name of ['week', 'standard', 'strict', 'steady', 'persistent', 'doubling']) {
    const hook = await hookUnder(name);
    await api.publish(hook.tenantId);
    hooks.push(hook);
  }
  for (const hook of hooks) await settled(api, hook.id, 'DELIVERED');
  const kept = async () => (await Promise.all(hooks.map(rowsOf))).join();
  const expected = (gone) => hooks.map((_, index) => (index < gone ? '0 0 0' : '1 1 1')).join();
  for (const [time, gone] of [
    ['6d 23h 55m', 0],
    ['5m', 1],
    ['22d 23h 55m', 1],
    ['5m', 6],
  ]) {
    await retainAfter(service, time);
    expect(await kept()).toBe(expected(gone));
  }
});

test('unfinished deliveries and their events stay, and the keep counts from their end', async () => {
  const { api } = service;
  const hook = await hookUnder('patient', 500);
  await api.publish(hook.tenantId);
  await settled(api, hook.id, 'ATTEMPTING');
  await retainAfter(service, '4h');
  expect(await rowsOf(hook)).toBe('1 1 1');
  hook.answer = 200;
  await service.advance('1h');
  await settled(api, hook.id, 'DELIVERED');
  await retainAfter(service, '55m');
  expect(await rowsOf(hook)).toBe('1 1 2');
  await retainAfter(service, '5m');
  expect(await rowsOf(hook)).toBe('0 0 0');
});

test('nothing of a payload is left in any table, even when it was echoed or batched', async () => {
  const { api } = service;
  const echo = ({ body }, response) => void response.end(body);
  const hook = await hookUnder('hour', echo);
  const batched = await service.hook(echo, { tenantId: hook.tenantId, format: 'BATCH' });
  const payload = '{"card":"needle"}';
  const [eventId] = await api.publishMany(hook.tenantId, [{ payload, idempotencyKey: 'k' }, { payload }]);
  for (const { id } of [hook, batched]) await settled(api, id, 'DELIVERED', 'DELIVERED');
  expect(await tablesWith('needle')).toEqual(['attempt', 'event']);
  expect(await tablesWith(eventId)).toContain('batch');
  await retainAfter(service, '1h');
  expect([await tablesWith('needle'), await tablesWith(eventId)]).toEqual([[], []]);
});

test("the id of an outbox row's duplicate goes with the event", async () => {
  const hook = await hookUnder('hour');
  const commit = async () => (await sql(`select hookwright.publish('a', '{}', $1, 'k') as id`, hook.tenantId))[0].id;
  await commit();
  const aliasId = await commit();
  await until(async () => (await tablesWith(aliasId)).join() === 'event_alias');
  await settled(service.api, hook.id, 'DELIVERED');
  await retainAfter(service, '61m');
  expect(await tablesWith(aliasId)).toEqual([]);
});

test('a refused outbox row stays until it is discarded', async () => {
  for (const payload of ['1', '"unwanted"']) await sql(`select hookwright.publish('a', $1, 'refusing', 'k')`, payload);
  await until(async () => (await sql('select from refused_event')).length > 0);
  for (const time of ['31d', '8d', '400d']) await retainAfter(service, time);
  expect(await tablesWith('"unwanted"')).toEqual(['refused_event']);
  await service.api.call('mutation { discardRefusedEvents(filter: { tenantId: "refusing" }) }');
  expect(await tablesWith('"unwanted"')).toEqual([]);
});

test('a disabled webhook whose policy is not known here holds its events, whatever the default does', async () => {
  const strict = await startTestService({ defaultPolicy: 'strict' }, { role: 'api' });
  try {
    const hook = await strict.hook();
    await strict.deps.db.query(`update webhook set policy_name = 'brand-new' where id = $1`, [hook.id]);
    await strict.api.publish(hook.tenantId);
    await strict.api.mutate('disable', { webhookId: hook.id });
    await strict.api.publish(hook.tenantId);
    expect(await strict.api.deliveries({ webhookId: hook.id }, 'status')).toEqual(Array(2).fill({ status: 'PENDING' }));
  } finally {
    await strict.stop();
  }
});

test('an event stays for its longest delivery, with a trace of those removed', async () => {
  const { api } = service;
  const hook = await hookUnder('hour');
  const long = await service.hook(200, { tenantId: hook.tenantId, policy: 'day' });
  const eventId = await api.publish(hook.tenantId);
  const [{ id }] = await settled(api, hook.id, 'DELIVERED');
  await settled(api, long.id, 'DELIVERED');
  hook.answer = 500;
  await service.advance('30m');
  await api.mutate('replay', { deliveryId: id });
  await settled(api, hook.id, 'DELIVERED', 'FAILED');

  const traces = () => sql('select webhook_id, was_delivered from removed_delivery where event_id = $1', eventId);
  for (const rows of ['1 2 2', '1 1 1']) {
    await retainAfter(service, '40m');
    expect([await rowsOf(hook), await traces()]).toEqual([rows, [{ webhook_id: hook.id, was_delivered: true }]]);
  }
  await retainAfter(service, '1d');
  expect([await rowsOf(hook), await traces()]).toEqual(['0 0 0', []]);
});

test("an event stays for its tenant's keep, with or without a delivery", async () => {
  const hook = await hookUnder('day', 200, { policy: 'hour', subscribedEvents: ['wanted'] });
  await service.api.publishMany(hook.tenantId, [{ type: 'wanted' }, { type: 'unwanted' }]);
  await settled(service.api, hook.id, 'DELIVERED');
  await retainAfter(service, '23h');
  expect(await rowsOf(hook)).toBe('2 0 0');
  await retainAfter(service, '1h');
  expect(await rowsOf(hook)).toBe('0 0 0');
});

test('a longer or shorter keep applies to the rows that are already there', async () => {
  const { api } = service;
  await save(api, 'moving', keep('1h'));
  const hook = await hookUnder('moving');
  await api.publish(hook.tenantId);
  await settled(api, hook.id, 'DELIVERED');
  await save(api, 'moving', keep('forever'));
  await retainAfter(service, '2d');
  expect(await rowsOf(hook)).toBe('1 1 1');
  await save(api, 'moving', keep('1d'), { confirmDeletion: true });
  await retainAfter(service, 0);
  expect(await rowsOf(hook)).toBe('0 0 0');
});

test.each([
  [
    'replay',
    (session, webhook, { eventId }) => addDeliveries(session, webhook, [{ id: service.deps.ids.next('dlv'), eventId }]),
  ],
  ['retry', (session, webhook, { id }) => startCycles(session, webhook, [id], new Date(0))],
])('a %s that commits while retention waits for its rows keeps the event', async (_, requeue) => {
  const { api, deps } = service;
  const hook = await hookUnder('hour', 500);
  await api.publish(hook.tenantId);
  const [delivery] = await settled(api, hook.id, 'FAILED');
  hook.answer = 200;
  let retained;
  await deps.db.transaction(async (session) => {
    expect(await requeue(session, { ...hook, ordered: false }, delivery)).toBe(1);
    const [{ pid }] = await session.query('select pg_backend_pid() as pid');
    retained = retainAfter(service, '61m');
    await until(async () => {
      await session.query('select');
      return (await sql('select from pg_stat_activity where $1 = any(pg_blocking_pids(pid))', pid)).length > 0;
    });
  });
  await retained;
  await settled(api, hook.id, 'DELIVERED');
  expect(await rowsOf(hook)).toMatch(/^1 1 /);
  await retainAfter(service, '1d');
  expect(await rowsOf(hook)).toBe('0 0 0');
});

test('a halted delivery stays while its request may still be in flight', async () => {
  const { api } = service;
  await save(api, 'brief', { ...keep('1s'), timeout: '2m' });
  const hook = await hookUnder('brief');
  const answering = new Promise((resolve) => (hook.answer = (_, response) => resolve(response)));
  await api.publish(hook.tenantId);
  const response = await answering;
  const [{ id }] = await api.deliveries({ webhookId: hook.id });
  await api.mutate('cancelDelivery', { deliveryId: id });
  await retainAfter(service, '2s');
  response.end();
  await until(async () => (await retainAfter(service, '1s'), (await rowsOf(hook)) === '0 0 0'));
  expect(await sql('select from attempt where delivery_id = $1', id)).toEqual([]);
});

test('a log longer than a batch is cleared, and what must stay is read only once', async () => {
  const { api, deps } = service;
  const held = await hookUnder('day');
  await api.mutate('disable', { webhookId: held.id });
  await api.publishMany(held.tenantId, 2100);
  const unheard = await hookUnder('day', 200, { subscribedEvents: ['other'] });
  await api.publishMany(unheard.tenantId, 2100);
  await retainAfter(service, '25h');
  expect([await rowsOf(held), await rowsOf(unheard)]).toEqual(['2100 2100 0', '0 0 0']);

  let mostRows = 0;
  const counting = (session) => ({
    ...session,
    async query(...args) {
      const rows = await session.query(...args);
      mostRows = Math.max(mostRows, rows.length);
      return rows;
    },
  });
  const transaction = (work) => deps.hot.transaction((session) => work(counting(session)));
  await applyRetention({ ...deps, hot: { ...counting(deps.hot), transaction } }).runOnce();
  expect(mostRows).toBeGreaterThan(0);
  expect(mostRows).toBeLessThan(100);
  await api.mutate('deleteWebhook', { id: held.id });
  await until(async () => (await rowsOf(held)) === '2100 2100 2100');
  await retainAfter(service, '25h');
  expect([await rowsOf(held), await api.webhook(held.id)]).toEqual(['0 0 0', null]);
});

test('a policy that has left the config file stays in force, and the operator is told', async () => {
  const hook = await hookUnder('retiring');
  await save(service.api, 'orphan', { extends: 'retiring' });
  await service.api.publish(hook.tenantId);
  await settled(service.api, hook.id, 'DELIVERED');
  const policies = { day: keep('2d') };
  const restarted = await startTestService({ databaseUrl: service.databaseUrl, policies }, { role: 'api' });
  try {
    await restarted.advanceTo(service.now());
    await retainAfter(restarted, '40d');
    expect(await rowsOf(hook)).toBe('1 1 1');
    expect(await restarted.api.webhook(hook.id, 'policy { name version problems }')).toEqual({
      policy: { name: 'retiring', version: 1, problems: [expect.stringContaining('no longer exists')] },
    });
    for (const name of ['retiring', 'orphan']) {
      expect(await sql('select kind from notice where starts_with(message, $1)', `The policy "${name}"`)).toHaveLength(
        1,
      );
      expect(restarted.logLines.join()).toContain(`"policy":"${name}"`);
    }
    const versionIn = async ({ api }) => (await ask(api, 'policy', { name: 'day' }, 'version')).version;
    expect([await versionIn(service), await versionIn(restarted)]).toEqual([1, 2]);
  } finally {
    await restarted.stop();
    await service.advance('40d');
  }
});

test('old notices, audit entries and expired keys go, and a log kept forever stays', async () => {
  const { api } = service;
  const hook = await hookUnder('forever', 410);
  const expiresAt = new Date(service.now().getTime() + 3_600_000).toISOString();
  const { keyId } = await api.withKey({ scopes: ['WEBHOOKS_READ'], expiresAt });
  await api.publish(hook.tenantId);
  await until(
    async () => (await sql('select from notice where webhook_id = $1 and is_dispatched', hook.id)).length > 0,
  );
  const [{ id: noticeId }] = await sql('select id from notice where webhook_id = $1', hook.id);
  const [{ id: deliveryId }] = await api.deliveries({ webhookId: hook.id });
  await api.mutate('cancelDelivery', { deliveryId });
  const left = async () => [...(await tablesWith(noticeId)), ...(await tablesWith(keyId))];
  await retainAfter(service, '89d');
  expect(await left()).toEqual(['notice', 'api_key', 'audit_entry']);
  await retainAfter(service, '2d');
  expect(await left()).toEqual(['audit_entry']);
  await retainAfter(service, '275d');
  expect([await left(), await rowsOf(hook)]).toEqual([[], '1 1 2']);
});
