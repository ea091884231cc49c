import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { Hookwright } from '../../../src/client/index.ts';
import { Event } from '../../../src/entities/event.ts';
import { ADMIN_KEY } from '../../support/keys.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService();

const RESULT = '{ duplicate deliveryCount event { id messageId idempotencyKey channels } }';
const inputOf = (tenantId: string, input: object) => ({ tenantId, type: 'a', payload: '{}', ...input });
const publish = (tenantId: string, input: object) =>
  service.api.call(`mutation ($input: PublishInput!) { publish(input: $input) ${RESULT} }`, {
    input: inputOf(tenantId, input),
  });
const publishBatch = (tenantId: string, inputs: object[]) =>
  service.api.call(`mutation ($inputs: [PublishInput!]!) { publishBatch(inputs: $inputs) ${RESULT} }`, {
    inputs: inputs.map((input) => inputOf(tenantId, input)),
  });
const conflict = (text: string) => ({ code: 'CONFLICT', message: expect.stringContaining(text) });

test('a message id names one event of its tenant, and is no idempotency key', async () => {
  const { tenantId } = await service.hook();
  const first = await publish(tenantId, { messageId: 'm', channels: ['eu'] });
  expect(first).toMatchObject({ duplicate: false, deliveryCount: 1, event: { messageId: 'm', channels: ['eu'] } });
  expect(await publish(tenantId, { messageId: 'm' })).toEqual({ ...first, duplicate: true });
  for (const change of [{ payload: '1' }, { type: 'b' }]) {
    await expect(publish(tenantId, { messageId: 'm', ...change })).rejects.toMatchObject(conflict('messageId: "m"'));
  }
  expect((await publish(randomUUID(), { messageId: 'm' })).duplicate).toBe(false);
  expect((await publish(tenantId, { idempotencyKey: 'm' })).duplicate).toBe(false);
});

test('a repeat may bring another idempotency key, but not another message id', async () => {
  const tenantId = randomUUID();
  const first = await publish(tenantId, { idempotencyKey: 'k', messageId: 'm' });
  for (const keys of [
    { idempotencyKey: 'k' },
    { idempotencyKey: 'k', messageId: 'm' },
    { idempotencyKey: 'new', messageId: 'm' },
  ]) {
    expect(await publish(tenantId, keys)).toEqual({ ...first, duplicate: true });
  }
  await publish(tenantId, { idempotencyKey: 'bare' });
  for (const keys of [
    { idempotencyKey: 'k', messageId: 'new' },
    { idempotencyKey: 'bare', messageId: 'm' },
    { idempotencyKey: 'bare', messageId: 'new' },
  ]) {
    await expect(publish(tenantId, keys)).rejects.toMatchObject(conflict('another messageId'));
  }
});

test('the same holds within a batch, which stores nothing if it is refused', async () => {
  const tenantId = randomUUID();
  const refused = publishBatch(tenantId, [{ messageId: 'm' }, { messageId: 'm', payload: '1' }]);
  await expect(refused).rejects.toMatchObject(conflict('another type or payload'));
  const [first, second] = await publishBatch(tenantId, [{ messageId: 'm' }, { messageId: 'm', idempotencyKey: 'k' }]);
  expect([first.duplicate, second]).toEqual([false, { ...first, duplicate: true }]);
});

test('callers that race for a message id store one event', async () => {
  const tenantId = randomUUID();
  const results = await Promise.all(Array.from({ length: 30 }, () => publish(tenantId, { messageId: 'm' })));
  expect(new Set(results.map(({ event }) => event.id)).size).toBe(1);
  expect(results.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
});

test("the client's retry after a lost answer finds the event by its message id", async () => {
  let calls = 0;
  const losesFirstAnswer: typeof fetch = async (...request) => {
    const response = await fetch(...request);
    if (calls++ === 0) throw new TypeError('fetch failed');
    return response;
  };
  const client = new Hookwright({ url: service.url, key: ADMIN_KEY, retryDelayMs: 1, fetch: losesFirstAnswer });
  const result = await client.publish({ tenantId: randomUUID(), type: 'a', payload: {}, messageId: 'm' });
  expect(result.duplicate).toBe(true);
  expect(await client.event(result.event.id)).toMatchObject({ idempotencyKey: null });
});

test.each(['', 'a.b', 'a b', ' a', 'a\n', 'é', 'a'.repeat(256)])('the message id %j is refused', async (messageId) => {
  await expect(publish('t', { messageId })).rejects.toThrow('messageId: must be 1 to 255 printable ASCII');
});

test('lists, subscriptions and exports filter by it', async () => {
  const { tenantId } = await service.hook();
  const filter = { tenantId, messageId: 'wanted' };
  const watching = await service.api.subscribe(
    'subscription ($filter: DeliveryFilter) { deliveryUpdated(filter: $filter) { eventId } }',
    { filter },
  );
  await publish(tenantId, { messageId: 'other' });
  const { id } = (await publish(tenantId, { messageId: 'wanted' })).event;
  await until(() => watching.updates.length > 0);
  await watching.close();
  expect(new Set(watching.updates.map(({ eventId }) => eventId))).toEqual(new Set([id]));

  const events = await service.api.call('query ($filter: EventFilter) { events(filter: $filter) { nodes { id } } }', {
    filter,
  });
  expect(events.nodes).toEqual([{ id }]);
  expect(await service.api.deliveries(filter, 'eventId')).toEqual([{ eventId: id }]);
  const exported = await fetch(`${service.url}/export/events?${new URLSearchParams(filter)}`, {
    headers: { authorization: `Bearer ${ADMIN_KEY}` },
  });
  expect(await exported.json()).toMatchObject([{ id }]);
});

const IDS = `${'1a'.repeat(16)}-${'2b'.repeat(8)}`;

test.each([
  [`00-${IDS}-01`, `00-${IDS}-01`],
  [`01-${IDS}-01-more`, `01-${IDS}-01`],
  [`00-${IDS}-01-more`, null],
  [`ff-${IDS}-01`, null],
  [`00-${IDS.toUpperCase()}-01`, null],
  [`00-${'0'.repeat(32)}-${'2b'.repeat(8)}-01`, null],
  [`00-${'1a'.repeat(16)}-${'0'.repeat(16)}-01`, null],
  ['', null],
])('the traceparent %j is stored as %j', async (traceparent, stored) => {
  const { id } = (await publish('t', { traceparent })).event;
  expect((await service.deps.db.orm.findOneByOrFail(Event, { id })).traceparent).toBe(stored);
});
