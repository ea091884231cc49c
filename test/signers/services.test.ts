import { createHmac } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import blackSheepFinance from '../../examples/services/black-sheep-finance.ts';
import emailit from '../../examples/services/emailit.ts';
import gork from '../../examples/services/gork.ts';
import pigeonpost from '../../examples/services/pigeonpost.ts';
import { ms, settled, useStillService } from '../queue/support.ts';

const SECRET = 'thirteen-byte';
const hex = (text) => createHmac('sha256', SECRET).update(text).digest('hex');

/** Sends events to a receiver that fails once, and checks the policy's first delay on the way. */
async function failOnce(service, delay: string, count = 1) {
  const hook = await service.hook(() => (hook.requests.length === 1 ? 500 : 200), { secret: SECRET });
  const ids = await service.api.publishMany(hook.tenantId, count);
  const [{ nextAttemptAt }] = await settled(service, hook, 'nextAttemptAt');
  expect(Date.parse(nextAttemptAt) - service.deps.clock.now()).toBe(ms(delay));
  const [first] = hook.requests;
  await service.advance(delay);
  await settled(service, hook, 'id');
  const retry = hook.requests.findLast(({ body }) => body === first.body);
  expect(retry).not.toBe(first);
  return { ids, first, retry, hook, timestamp: retry.headers['webhook-timestamp'] };
}

const envelope = (id, timeField = 'timestamp') => ({
  id,
  type: 'order.created',
  [timeField]: expect.any(String),
  data: { n: 0 },
});

describe('Gork', () => {
  const service = useStillService(gork);

  test('each attempt has its own delivery id', async () => {
    const { ids, first, retry, timestamp } = await failOnce(service, '30s');
    expect(JSON.parse(retry.body)).toEqual(envelope(ids[0]));
    expect(retry.headers['x-gork-signature']).toBe(`t=${timestamp},v1=${hex(`${timestamp}.${retry.body}`)}`);
    expect(retry.headers['x-gork-delivery']).toBe(retry.headers['webhook-attempt-id']);
    expect(retry.headers['x-gork-delivery']).not.toBe(first.headers['x-gork-delivery']);
  });

  test('a 4xx ends the delivery', async () => {
    const hook = await service.hook(400);
    await service.api.publish(hook.tenantId);
    expect(await settled(service, hook, 'status')).toEqual([{ status: 'FAILED' }]);
  });
});

describe('Black Sheep Finance', () => {
  const service = useStillService(blackSheepFinance);

  test('the body alone is signed', async () => {
    const { ids, retry } = await failOnce(service, '30s');
    expect(JSON.parse(retry.body)).toEqual(envelope(ids[0], 'created_at'));
    expect(retry.headers).toMatchObject({
      'x-webhook-signature': `sha256=${hex(retry.body)}`,
      'x-webhook-event': 'order.created',
      'x-webhook-id': ids[0],
    });
  });
});

describe('Emailit', () => {
  const service = useStillService(emailit);

  test('events go in signed batches of up to 100', async () => {
    const { ids, retry, hook, timestamp } = await failOnce(service, '5m', 130);
    expect(hook.requests.map(({ body }) => JSON.parse(body).length)).toEqual([100, 30, 100]);
    expect(JSON.parse(retry.body)[0]).toEqual({ event_id: ids[0], type: 'order.created', data: { n: 0 } });
    expect(retry.headers).toMatchObject({
      'x-emailit-signature': hex(`${timestamp}.${retry.body}`),
      'x-emailit-timestamp': timestamp,
      'user-agent': 'Emailit-Webhooks/2.0',
    });
  });
});

describe('PigeonPost', () => {
  const service = useStillService(pigeonpost);

  test('a retry keeps its delivery id', async () => {
    const { ids, first, retry, timestamp } = await failOnce(service, '30s');
    expect(JSON.parse(retry.body)).toEqual(envelope(ids[0]));
    expect(retry.headers['x-email-engine-signature']).toBe(hex(`${timestamp}.${retry.body}`));
    expect(first.headers['x-email-engine-delivery']).toMatch(/^dlv_/);
    expect(retry.headers['x-email-engine-delivery']).toBe(first.headers['x-email-engine-delivery']);
  });
});
