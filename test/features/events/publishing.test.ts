import { expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { startTestService, useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService();

const PUBLISH =
  'mutation ($input: PublishInput!) { publish(input: $input) { duplicate deliveryCount event { id payload } } }';
const eventsOf = async (tenantId: string) =>
  (
    await service.api.call(
      'query ($tenantId: ID) { events(filter: { tenantId: $tenantId }, first: 100) { nodes { id } } }',
      { tenantId },
    )
  ).nodes;

test.each(
  [
    '{"id":9007199254740993}',
    '{"b":1,"a":1.0,"b":1e400}',
    String.raw`{"nul":"\u0000","half":"\ud800"}`,
    '{"emoji":"🪝","accent":"e\u0301","separator":"\u2028"}',
    ' {\r\n\t"odd" :  [ ] }\n',
    '"$& $1 \\\\"',
    'null',
    JSON.stringify({ large: 'é'.repeat(200_000) }),
  ].map((payload, index) => [index, payload] as const),
)('payload %i is stored, signed, sent and shown byte for byte', async (_, payload) => {
  const raw = await service.hook(200, { format: 'RAW' });
  const wrapped = await service.hook(200, { tenantId: raw.tenantId });
  const eventId = await service.api.publish(raw.tenantId, { payload });

  const [[plain], [envelope]] = [await raw.received(1), await wrapped.received(1)];
  expect(plain.body).toBe(payload);
  expect(envelope.body.endsWith(`"data":${payload}}`)).toBe(true);
  new Webhook(raw.secret).verify(plain.body, plain.headers);
  new Webhook(wrapped.secret).verify(envelope.body, envelope.headers);

  const fields = 'event { id payload } lastAttempt { requestBody requestHeaders { name value } }';
  const logged = await until(
    async () => (await service.api.deliveries({ webhookId: wrapped.id, status: ['DELIVERED'] }, fields))[0],
  );
  expect(logged.event).toEqual({ id: eventId, payload });
  expect(logged.lastAttempt.requestBody).toBe(envelope.body);
  expect(logged.lastAttempt.requestHeaders.length).toBeGreaterThan(5);
  for (const { name, value } of logged.lastAttempt.requestHeaders) expect(envelope.headers[name]).toBe(value);
});

test.each([
  [{ payload: '{"a":' }, /payload: is not JSON.*Write JSON, such as/],
  [{ payload: '' }, /payload: is not JSON/],
  [{ payload: { a: 1 } }, /input\.payload.*JSON\.stringify/],
  [{ type: '' }, /type: is empty/],
  [{ type: 'a b' }, /type: contains a space/],
  [{ type: 'order.*' }, /type: contains "\*"/],
  [{ type: 'hookwright.webhook.disabled' }, /type: may not start/],
  [{ idempotencyKey: '' }, /idempotencyKey: is empty/],
  [{ orderingKey: 'k'.repeat(256) }, /orderingKey: has 256 characters/],
])('%j is refused, with the field and the cure', async (input, message) => {
  await expect(service.api.publish('refused', input)).rejects.toMatchObject({
    code: 'BAD_USER_INPUT',
    message: expect.stringMatching(message),
  });
  expect(await eventsOf('refused')).toEqual([]);
});

test('a NUL or a lone surrogate refuses that call alone', async () => {
  const { tenantId } = await service.hook();
  const bad = ['type', 'tenantId', 'idempotencyKey', 'orderingKey'].flatMap((field) =>
    ['a\0b', 'a\ud800'].map((text) => ({ [field]: text })),
  );
  const results = await Promise.allSettled(
    bad.flatMap((input) => [service.api.publish(tenantId, input), service.api.publish(tenantId)]),
  );
  expect(results.map((result) => (result.status === 'rejected' ? result.reason.code : 'stored'))).toEqual(
    bad.flatMap(() => ['BAD_USER_INPUT', 'stored']),
  );
  expect(await eventsOf(tenantId)).toHaveLength(bad.length);

  const refusal = { code: 'BAD_USER_INPUT', message: expect.stringContaining('NUL') };
  await expect(service.api.deliveries({ eventId: 'a\0' })).rejects.toMatchObject(refusal);
  await expect(service.hook(200, { description: '\udc00' })).rejects.toMatchObject(refusal);
});

test('one idempotency key from 50 callers over two services makes one event', async () => {
  const second = await startTestService({ databaseUrl: service.databaseUrl });
  try {
    const hook = await service.hook();
    const input = { tenantId: hook.tenantId, type: 'a', payload: '{}', idempotencyKey: 'once' };
    const results = await Promise.all(
      Array.from({ length: 50 }, (_, i) => [service, second][i % 2].api.call(PUBLISH, { input })),
    );
    expect(new Set(results.map(({ event }) => event.id)).size).toBe(1);
    expect(results.filter(({ duplicate }) => !duplicate)).toHaveLength(1);
    expect(results.every(({ deliveryCount }) => deliveryCount === 1)).toBe(true);
    expect(await service.api.deliveries({ webhookId: hook.id })).toHaveLength(1);

    await expect(service.api.call(PUBLISH, { input: { ...input, payload: '[]' } })).rejects.toMatchObject({
      code: 'CONFLICT',
    });
    expect(await service.api.call(PUBLISH, { input: { ...input, tenantId: 'another' } })).toMatchObject({
      duplicate: false,
    });
  } finally {
    await second.stop();
  }
});

test('a batch is stored whole or not at all, and answers in order', async () => {
  const { tenantId } = await service.hook();
  await expect(service.api.publishMany(tenantId, [{}, { payload: 'no' }])).rejects.toThrow('inputs[1].payload');
  await expect(
    service.api.publishMany(tenantId, [{ idempotencyKey: 'k' }, { idempotencyKey: 'k', type: 'other' }]),
  ).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(await eventsOf(tenantId)).toEqual([]);

  const ids = await service.api.publishMany(tenantId, [{ idempotencyKey: 'k' }, {}, { idempotencyKey: 'k' }]);
  expect(ids[2]).toBe(ids[0]);
  expect(await eventsOf(tenantId)).toEqual([{ id: ids[1] }, { id: ids[0] }]);
});

test('an event goes to the webhooks of its tenant that subscribe to its type', async () => {
  const all = await service.hook();
  const { tenantId } = all;
  const invoices = await service.hook(200, { tenantId, subscribedEvents: ['invoice.*'] });
  await service.hook();
  const countOf = async (type: string) =>
    (await service.api.call(PUBLISH, { input: { tenantId, type, payload: '1' } })).deliveryCount;
  expect([await countOf('invoice.paid'), await countOf('invoices')]).toEqual([2, 1]);
  await service.api.updateWebhook(invoices.id, { subscribedEvents: null });
  expect(await countOf('invoices')).toBe(2);
  await service.api.mutate('deleteWebhook', { id: all.id });
  expect(await countOf('invoices')).toBe(1);
});
