import { describe, expect, test } from '@jest/globals';
import { gate } from '../support/gate.ts';
import { eventually } from '../support/until.ts';
import { letSenderRun, numbersIn, range, reaches, settled, useStillService, withHeaders } from './support.ts';

const oneRetry = { use: 'table', delays: ['1m'] };
const service = useStillService({
  limits: { batchBodyBytes: 100_000 },
  policies: {
    twice: { backoff: oneRetry, byEventType: [{ match: 'otp.*', backoff: { use: 'table', delays: ['5s'] } }] },
    probing: { backoff: { use: 'table', delays: ['1s', '1s', '1s'] }, probe: { afterFailures: 2, every: '10s' } },
  },
});

const sentTo = (hook) => hook.requests.map(numbersIn);
const numbered = (inputs) => inputs.map((input, n) => ({ payload: `{"n":${n}}`, ...input }));
const keyed = (keys) => numbered([...keys].map((orderingKey) => ({ orderingKey })));
const failing =
  (...numbers) =>
  (request) =>
    numbersIn(request).some((n) => numbers.includes(n)) ? 500 : 200;

async function expectSent(hook, count) {
  await hook.received(count);
  await letSenderRun(service);
  expect(hook.requests).toHaveLength(count);
}

describe('concurrency and rate', () => {
  test('maxConcurrency is used in full at once, can be raised, and waiting spends no attempt', async () => {
    const answer = gate();
    const hook = await service.hook(answer, { maxConcurrency: 5 });
    await service.api.publishMany(hook.tenantId, 20);
    await expectSent(hook, 5);
    await service.advance('10d');
    expect(await service.api.deliveries({ webhookId: hook.id })).toMatchObject(
      range(20).map(() => ({ status: 'PENDING', waitingFor: 'CAPACITY', attempts: [] })),
    );
    await service.api.updateWebhook(hook.id, { maxConcurrency: 8 });
    await expectSent(hook, 8);
    answer.open();
    expect(await settled(service, hook)).toMatchObject(range(20).map(() => ({ status: 'DELIVERED', attemptCount: 1 })));
    expect(hook.requests).toHaveLength(20);
  });

  test('with none set, a webhook starts at 2 and earns its way up to 16', async () => {
    const [first, later] = [gate(), gate()];
    const hook = await service.hook(() => (hook.requests.length <= 30 ? first() : later()));
    await service.api.publishMany(hook.tenantId, 60);
    await expectSent(hook, 2);
    first.open();
    await expectSent(hook, 30 + 16);
    later.open();
    await reaches(service, hook, 'DELIVERED', 60);
  });

  test('ratePerSecond spaces the requests, and saves nothing up while idle', async () => {
    const hook = await service.hook(200, { ratePerSecond: 0.5 });
    await service.api.publishMany(hook.tenantId, 4);
    for (const [by, count] of [
      [0, 1],
      [1999, 1],
      [1, 2],
      ['1h', 3],
    ]) {
      await service.advance(by);
      await expectSent(hook, count);
    }
    await service.api.updateWebhook(hook.id, { ratePerSecond: null });
    await reaches(service, hook, 'DELIVERED', 4);
  });

  test('enabled with a backlog, a webhook keeps to its concurrency, and a new event takes turns with it', async () => {
    const answer = gate();
    const hook = await service.hook(answer, { maxConcurrency: 2 });
    await service.api.mutate('disable', { webhookId: hook.id });
    await service.api.publishMany(hook.tenantId, 300);
    await service.api.mutate('enable', { webhookId: hook.id });
    await service.api.publish(hook.tenantId, { payload: '{"n":-1}' });
    await expectSent(hook, 2);
    answer.open();
    await hook.received(301);
    expect(sentTo(hook).flat().indexOf(-1)).toBeLessThan(30);
  });
});

describe('a receiver in trouble', () => {
  test.each([429, 503])('%i with Retry-After slows the whole webhook', async (status) => {
    const hook = await service.hook(withHeaders(status, { 'retry-after': '120' }), { maxConcurrency: 1 });
    await service.api.publishMany(hook.tenantId, 3);
    await reaches(service, hook, 'ATTEMPTING');
    hook.answer = 200;
    await service.advance(119_999);
    await expectSent(hook, 1);
    await service.advance(1);
    expect(await settled(service, hook)).toMatchObject([2, 1, 1].map((attemptCount) => ({ attemptCount })));
  });

  test('500 with Retry-After delays only its own delivery', async () => {
    const hook = await service.hook(withHeaders(500, { 'retry-after': '120' }), { maxConcurrency: 1 });
    await service.api.publishMany(hook.tenantId, 3);
    await reaches(service, hook, 'ATTEMPTING', 3);
    await service.api.mutate('deleteWebhook', { id: hook.id });
  });

  test('a probe rotates over the deliveries, and its success releases them all', async () => {
    const hook = await service.hook(500, { policy: 'probing', maxConcurrency: 1 });
    await service.api.publishMany(hook.tenantId, 4);
    await reaches(service, hook, 'ATTEMPTING', 2);
    await service.api.updateWebhook(hook.id, { maxConcurrency: 10 });
    for (const count of [3, 4, 5]) {
      await service.advance('10s');
      await eventually(async () => {
        const deliveries = await service.api.deliveries({ webhookId: hook.id }, 'attemptCount');
        expect(deliveries.reduce((sum, { attemptCount }) => sum + attemptCount, 0)).toBe(count);
      });
    }
    expect(sentTo(hook).flat()).toEqual([0, 1, 2, 3, 0]);
    hook.answer = 200;
    await service.advance('10s');
    expect(await settled(service, hook)).toMatchObject(
      [3, 2, 2, 2].map((attemptCount) => ({ status: 'DELIVERED', attemptCount })),
    );
  });
});

describe('ordered', () => {
  const ordered = (answer, input = {}) => service.hook(answer, { policy: 'twice', ordered: true, ...input });

  test('a key waits for its failing event until that has failed for good, and other keys go on', async () => {
    const hook = await ordered(failing(0));
    await service.api.publishMany(hook.tenantId, keyed('aabab'));
    expect((await settled(service, hook)).map(({ status, waitingFor }) => waitingFor ?? status)).toEqual([
      'BACKOFF',
      'EARLIER_EVENT',
      'DELIVERED',
      'EARLIER_EVENT',
      'DELIVERED',
    ]);
    await service.advance('1m');
    await reaches(service, hook, 'DELIVERED', 4);
    expect(sentTo(hook).slice(3)).toEqual([[0], [1], [3]]);
  });

  test('events with no key are one line, which a cancel frees and a retry joins at the end', async () => {
    const hook = await ordered(failing(0, 1));
    await service.api.publishMany(hook.tenantId, 3);
    const [{ id: deliveryId }] = await settled(service, hook);
    await service.api.mutate('cancelDelivery', { deliveryId });
    await settled(service, hook);
    expect(await service.api.mutate('retry', { deliveryId }, 'waitingFor')).toEqual({ waitingFor: 'EARLIER_EVENT' });
    hook.answer = 200;
    await service.advance('1m');
    await reaches(service, hook, 'DELIVERED', 3);
    expect(sentTo(hook).flat()).toEqual([0, 1, 1, 2, 0]);
  });

  test('it applies to the events that are published afterwards', async () => {
    const hook = await ordered(failing(0, 1), { ordered: false });
    await service.api.publish(hook.tenantId, { payload: '{"n":0}' });
    await service.api.updateWebhook(hook.id, { ordered: true });
    await service.api.publishMany(hook.tenantId, [{ payload: '{"n":1}' }, { payload: '{"n":2}' }]);
    expect((await settled(service, hook)).map((one) => one.waitingFor)).toEqual([
      'BACKOFF',
      'BACKOFF',
      'EARLIER_EVENT',
    ]);
  });

  test('a batch holds one event for each key', async () => {
    const hook = await ordered(200, { format: 'BATCH' });
    await service.api.publishMany(hook.tenantId, keyed('abaab'));
    await reaches(service, hook, 'DELIVERED', 5);
    expect(sentTo(hook)).toEqual([[0, 1], [2, 4], [3]]);
  });
});

describe('BATCH', () => {
  const batched = (answer, input = {}) =>
    service.hook(answer, { policy: 'twice', format: 'BATCH', maxConcurrency: 1, ...input });

  test('holds up to batchSize events, oldest first, under an id of its own', async () => {
    const hook = await batched(200, { batchSize: 4 });
    await service.api.publishMany(hook.tenantId, 10);
    await reaches(service, hook, 'DELIVERED', 10);
    expect(sentTo(hook)).toEqual([range(4), range(4, 4), [8, 9]]);
    const [{ headers, body }] = hook.requests;
    expect(headers['webhook-id']).toMatch(/^bat_/);
    expect([headers['webhook-event-type'], headers['webhook-delivery-id']]).toEqual([undefined, undefined]);
    const logged = await service.api.deliveries({ webhookId: hook.id }, 'lastAttempt { requestBody }');
    expect(logged[3].lastAttempt.requestBody).toBe(body);
  });

  test('is retried whole and unchanged, while newer events go in batches of their own', async () => {
    const hook = await batched(failing(1));
    await service.api.publishMany(hook.tenantId, 3);
    await settled(service, hook);
    await service.api.publishMany(hook.tenantId, [{ payload: '{"n":3}' }, { payload: '{"n":4}' }]);
    await reaches(service, hook, 'DELIVERED', 2);
    await service.api.updateWebhook(hook.id, { format: 'RAW', batchSize: 1 });
    await service.advance('1m');
    await reaches(service, hook, 'FAILED', 3);

    expect(sentTo(hook)).toEqual([range(3), [3, 4], range(3)]);
    const [first, , again] = hook.requests;
    expect([again.body, again.headers['webhook-id']]).toEqual([first.body, first.headers['webhook-id']]);
    expect(again.headers['webhook-attempt-id']).not.toBe(first.headers['webhook-attempt-id']);
  });

  test('counts as one failure', async () => {
    const hook = await batched(500, { policy: 'probing' });
    await service.api.publishMany(hook.tenantId, 5);
    await settled(service, hook);
    // Five failures would have started the probe, and held this one back.
    hook.answer = 200;
    await service.api.publish(hook.tenantId);
    await reaches(service, hook, 'DELIVERED');
  });

  test('stays under the byte cap, and an event above it goes alone', async () => {
    const hook = await batched(200);
    const sizes = [40_000, 40_000, 40_000, 150_000, 10];
    await service.api.publishMany(
      hook.tenantId,
      sizes.map((size, n) => ({ payload: JSON.stringify({ n, text: 'é'.repeat(size / 2) }) })),
    );
    await reaches(service, hook, 'DELIVERED', 5);
    expect(sentTo(hook)).toEqual([[0, 1], [2], [3], [4]]);
  });

  test('holds only events under one byEventType rule, and follows that rule', async () => {
    const hook = await batched(500);
    await service.api.publishMany(hook.tenantId, numbered(['otp.a', 'b', 'otp.c', 'd'].map((type) => ({ type }))));
    await settled(service, hook);
    await service.advance('5s');
    await reaches(service, hook, 'FAILED', 2);
    expect(sentTo(hook).map(String)).toEqual(['0,2', '1,3', '0,2']);
  });

  test('attemptNow and cancelDelivery act on all its members, and a manual retry forms a new one', async () => {
    const hook = await batched(500, { policy: 'standard' });
    await service.api.publishMany(hook.tenantId, 3);
    const { id: deliveryId } = (await settled(service, hook))[1];
    await service.api.mutate('attemptNow', { deliveryId });
    expect(await settled(service, hook)).toMatchObject(range(3).map(() => ({ attemptCount: 2 })));
    await service.api.mutate('cancelDelivery', { deliveryId });
    await reaches(service, hook, 'FAILED', 3);

    hook.answer = 200;
    await service.api.mutate('retry', { deliveryId });
    await reaches(service, hook, 'DELIVERED');
    await service.api.mutate('retryFailed', { webhookId: hook.id }, 'retried');
    await reaches(service, hook, 'DELIVERED', 3);
    expect(sentTo(hook)).toEqual([range(3), range(3), [1], [0, 2]]);
    expect(new Set(hook.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(3);
  });
});

test('a pause lets requests in flight finish, and holds everything else while publishing goes on', async () => {
  const answer = gate();
  const hook = await service.hook(answer, { maxConcurrency: 1 });
  await service.api.publishMany(hook.tenantId, 2);
  await hook.received(1);
  await service.api.call('mutation { pauseSending { isPaused } }');
  try {
    await service.api.publish(hook.tenantId);
    answer.open();
    await reaches(service, hook, 'DELIVERED');
    await expect(service.api.mutate('sendTest', { webhookId: hook.id }, 'error')).rejects.toMatchObject({
      code: 'CONFLICT',
    });
    expect(hook.requests).toHaveLength(1);
  } finally {
    await service.api.call('mutation { resumeSending { isPaused } }');
  }
  await reaches(service, hook, 'DELIVERED', 3);
});
