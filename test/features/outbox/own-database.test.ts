import { describe, expect, test } from '@jest/globals';
import { DataSource } from 'typeorm';
import { publish, type OutboxEvent } from '../../../src/outbox/index.ts';
import { query } from '../../support/database.ts';
import { startTestService, useService } from '../../support/service.ts';
import { eventually, until } from '../../support/until.ts';
import { eventOf, idsOf, inTransaction, refusedOf } from './support.ts';

const limits = { payloadBytes: 5000 };
const service = useService({ limits });

const sql = (text: string, values?: unknown[]) => query(service.databaseUrl, text, values);
const commit = (event: Partial<OutboxEvent>) => publish({ query: sql }, { type: 'order.paid', payload: {}, ...event });

test('a commit is delivered under the returned id, byte for byte, and a rollback is not', async () => {
  const hook = await service.hook(200, { format: 'RAW' });
  const { tenantId } = hook;
  const payload = '{"b": 9007199254740993,"a":1.0, "nul":"\\u0000", "half":"\\ud800", "emoji":"🪝"}\n';
  await inTransaction(service.databaseUrl, (client) => publish(client, { tenantId, type: 'lost', payload }));
  const before = service.now().getTime();
  const id = await commit({ tenantId: `\u00a0${tenantId} `, type: ' order.paid\n', payload });

  expect(await hook.received(1)).toMatchObject([{ body: payload, headers: { 'webhook-id': id } }]);
  const event = await eventOf(service.api, id);
  expect(event).toMatchObject({ id, tenantId, type: 'order.paid', payload });
  expect(Math.abs(Date.parse(event.createdAt) - before)).toBeLessThan(60_000);
  expect(await sql('select from hookwright.event where tenant_id = $1', [tenantId])).toHaveLength(1);
});

test('the last three arguments are optional, and may be named', async () => {
  const [{ id }] = await sql(`select hookwright.publish('a.b', '{}', ordering_key => 'k') as id`);
  expect(await until(() => eventOf(service.api, id))).toMatchObject({ tenantId: 'default' });
});

test('the helper takes a TypeORM transaction', async () => {
  const source = await new DataSource({ type: 'postgres', url: service.databaseUrl }).initialize();
  const id = await source.transaction((manager) => publish(manager, { type: 'a', payload: { n: 1 } }));
  await source.destroy();
  expect(await until(() => eventOf(service.api, id))).toMatchObject({ payload: '{"n":1}' });
});

test('a transaction that commits late is not skipped, and stays ahead of what follows it', async () => {
  const hook = await service.hook(200, { ordered: true });
  const { tenantId } = hook;
  const ids = await inTransaction(service.databaseUrl, async (client) => {
    const late = await publish(client, { tenantId, type: 'late', payload: {} });
    const early = [];
    for (const count of [1, 2]) {
      early.push(await commit({ tenantId }));
      await hook.received(count);
    }
    await client.query('commit');
    return [...early, late, await commit({ tenantId })];
  });
  expect(idsOf(await hook.received(4))).toEqual(ids);
});

test('two relays import each row once, in the order of writing', async () => {
  const other = await startTestService({ databaseUrl: service.databaseUrl, limits });
  try {
    const { tenantId, id } = await service.hook(200, { ordered: true });
    await service.api.mutate('disable', { webhookId: id });
    const written = [];
    for (const count of [4500, 3, 200, 1]) {
      const statement = `select hookwright.publish('a', n::text, $1, null, 'k') as id from generate_series(1, $2) n`;
      written.push(...(await sql(statement, [tenantId, count])));
    }
    await eventually(async () =>
      expect(await sql('select from hookwright.outbox union all select from hookwright.deferred_event')).toEqual([]),
    );
    expect(await sql('select id from hookwright.event where tenant_id = $1 order by position', [tenantId])).toEqual(
      written,
    );
  } finally {
    await other.stop();
  }
});

test('events of one statement reach an ordered webhook in order', async () => {
  const hook = await service.hook(200, { ordered: true, format: 'RAW' });
  await sql(`select hookwright.publish('a', n::text, $1, null, 'k') from generate_series(0, 19) n`, [hook.tenantId]);
  expect((await hook.received(20)).map(({ body }) => Number(body))).toEqual([...Array(20).keys()]);
});

test("a duplicate's id finds the first event, but not for another tenant's key", async () => {
  const { tenantId } = await service.hook();
  const event = { tenantId, type: 'order.created', idempotencyKey: 'once' };
  const first = await service.api.publish(tenantId, event);
  const second = await commit(event);
  expect(await until(() => eventOf(service.api, second))).toMatchObject({ id: first });
  expect(await service.api.deliveries({ tenantId }, 'id')).toHaveLength(1);
  const stranger = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: 'stranger' });
  expect(await eventOf(stranger, second)).toBeNull();
});

test.each([
  [{ type: '' }, /^type: /],
  [{ type: 'order paid' }, /^type: /],
  [{ type: 'order.*' }, /^type: /],
  [{ type: 'é' }, /^type: /],
  [{ type: 'x'.repeat(256) }, /^type: /],
  [{ type: undefined }, /^type: /],
  [{ type: 'hookwright.mine' }, /^type: may not start/],
  [{ payload: '{"a":' }, /^payload: is not JSON/],
  [{ payload: '' }, /^payload: is not JSON/],
  [{ payload: undefined }, /^payload: is null/],
  [{ payload: `"${'é'.repeat(2500)}"` }, /^payload: has 5002 bytes, and the limit is 5000/],
  [{ payload: '"\ud800"' }, /^payload: must be a string without/],
  [{ tenantId: ' ' }, /^tenant_id: /],
  [{ idempotencyKey: '' }, /^idempotency_key: /],
  [{ orderingKey: '🪝'.repeat(128) }, /^ordering_key: /],
])('malformed input %# raises in the caller', async (event, message) => {
  await expect(commit(event)).rejects.toThrow(message);
});

test('a cursor that is ahead of the sequence is mended', async () => {
  await commit({});
  await eventually(async () => expect(await sql('select from hookwright.outbox')).toEqual([]));
  await sql(`update hookwright.outbox_cursor set ranges = '[{"low": 1000000, "high": 2000000}]'`);
  const id = await commit({});
  await until(async () => (await service.advance('1m'), eventOf(service.api, id)));
});

describe('refused rows', () => {
  const setSchema = (schema: string) =>
    service.api.call(`mutation { saveEventType(input: { name: "strict", schema: "${schema}" }) { name } }`);
  const refused = (tenantId: string, count: number) =>
    until(async () => {
      const rows = await refusedOf(service.api, tenantId);
      return rows.length === count && rows;
    }) as ReturnType<typeof refusedOf>;

  test('are kept, block nothing, and can be queued again under their ids', async () => {
    const { api } = service;
    const hook = await service.hook(200, { ordered: true });
    const { tenantId } = hook;
    await setSchema('false');
    const ids = [];
    for (const payload of [1, 2, 3, 4]) ids.push(await commit({ tenantId, type: 'strict', payload }));
    const good = await commit({ tenantId });
    await hook.received(1);
    expect(await refusedOf(api, tenantId)).toEqual(
      ids.map((id, i) => ({ id, payload: `${i + 1}`, reason: expect.stringContaining('schema of strict') })),
    );

    await api.mutate('requeueRefusedEvent', { id: ids[0] });
    await refused(tenantId, 4);
    expect(await api.mutate('discardRefusedEvent', { id: ids[1] }, 'payload')).toEqual({ payload: '2' });
    await expect(api.mutate('requeueRefusedEvent', { id: ids[1] })).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await setSchema('true');
    expect(await api.call(`mutation { requeueRefusedEvents(filter: { tenantId: "${tenantId}" }) }`)).toBe(3);
    expect(idsOf(await hook.received(4))).toEqual([good, ids[0], ids[2], ids[3]]);
    expect(await refusedOf(api, tenantId)).toEqual([]);
  });

  test('raise one notice an hour, also for a reused key or too deep a payload', async () => {
    const notices = async () => (await sql(`select from hookwright.notice where kind = 'OUTBOX_REFUSED'`)).length;
    const tenantId = 'careless';
    await service.advance('61m');
    const before = await notices();
    await commit({ tenantId, payload: '['.repeat(200) + ']'.repeat(200) });
    await refused(tenantId, 1);
    for (const payload of [1, 2]) await commit({ tenantId, payload, idempotencyKey: 'same' });
    expect((await refused(tenantId, 2)).map(({ reason }) => reason)).toEqual([
      expect.stringContaining('nested deeper'),
      expect.stringContaining('idempotencyKey'),
    ]);
    expect(await notices()).toBe(before + 1);

    const tenant = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId });
    await expect(refusedOf(tenant, tenantId)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    expect(await service.api.call('mutation { discardRefusedEvents(filter: { type: "other" }) }')).toBe(0);
    expect(await service.api.call(`mutation { discardRefusedEvents(filter: { tenantId: "${tenantId}" }) }`)).toBe(2);
  });
});
