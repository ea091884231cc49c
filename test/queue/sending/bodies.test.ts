import { describe, expect, test } from '@jest/globals';
import { CloudEvent, HTTP } from 'cloudevents';
import { Webhook } from 'standardwebhooks';
import type { Received } from '../../support/receiver.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService();

const PAYLOAD = '{"n": 9007199254740993, "text": "é\\"😀"}';
const LOGGED = `id status attemptCount nextAttemptAt
  attempts { nodes { errorCode error requestBody requestHeaders { name value } } }`;

interface LoggedAttempt {
  requestBody: string | null;
  requestHeaders: { name: string; value: string }[];
}

interface LoggedDelivery {
  id: string;
  nextAttemptAt: string;
  attempts: [LoggedAttempt, ...LoggedAttempt[]];
}

type Deliveries = [LoggedDelivery, ...LoggedDelivery[]];

/** The webhook's deliveries, once they have these statuses. */
function settled(webhookId: string, ...statuses: string[]): Promise<Deliveries> {
  return until(async () => {
    const deliveries = await service.api.deliveries({ webhookId }, LOGGED);
    return deliveries.map(({ status }) => status).join() === statuses.join() ? deliveries : null;
  }) as Promise<Deliveries>;
}

function expectLogged(attempt: LoggedAttempt, { body, headers }: Received): void {
  expect(attempt.requestBody).toBe(body);
  const logged = Object.fromEntries(attempt.requestHeaders.map(({ name, value }) => [name, value]));
  expect(Object.keys(logged)).toEqual(expect.arrayContaining(['webhook-id', 'content-type']));
  expect(headers).toMatchObject(logged);
}

type Exported = { messageId: string; requestHeaders: Record<string, string> };

async function exported(log: string, webhookId: string): Promise<Exported> {
  const headers = { authorization: `Bearer ${service.api.token}` };
  const response = await fetch(`${service.url}/export/${log}?webhookId=${webhookId}`, { headers });
  return ((await response.json()) as [Exported])[0];
}

const noticesOf = async (webhookId: string) =>
  (await service.api.call(`{ notices(filter: { webhookId: "${webhookId}" }) { nodes { kind message } } }`)).nodes;

describe('a message id', () => {
  test("is the signed webhook-id and the envelope's id, in the log and the exports too", async () => {
    const hook = await service.hook();
    const messageId = 'msg_"1\\';
    await service.api.publish(hook.tenantId, { messageId });
    const [{ attempts }] = await settled(hook.id, 'DELIVERED');
    const [request] = hook.requests as [Received];
    expect(request.headers['webhook-id']).toBe(messageId);
    expect(new Webhook(hook.secret).verify(request.body, request.headers)).toMatchObject({ event_id: messageId });
    expectLogged(attempts[0], request);
    expect((await exported('attempts', hook.id)).requestHeaders['webhook-id']).toBe(messageId);
    expect((await exported('deliveries', hook.id)).messageId).toBe(messageId);
  });

  test('is the id of its member of a batch, which keeps an id of its own', async () => {
    const hook = await service.hook(200, { format: 'BATCH', envelope: { id: 'id' } });
    const ids = await service.api.publishMany(hook.tenantId, [{ messageId: 'first' }, {}]);
    const [{ attempts }] = await settled(hook.id, 'DELIVERED', 'DELIVERED');
    const [request] = hook.requests as [Received];
    expect(JSON.parse(request.body)).toMatchObject([{ id: 'first' }, { id: ids[1] }]);
    expect(request.headers['webhook-id']).toMatch(/^bat_/);
    expectLogged(attempts[0], request);
  });
});

describe('an envelope', () => {
  const configured = useService({ webhooks: { defaults: { envelope: { id: 'id' } } } });

  test('has the names that were given, and the payload byte for byte', async () => {
    const hook = await service.hook(200, { envelope: { id: 'id', timestamp: null, data: 'the "data"' } });
    const id = await service.api.publish(hook.tenantId, { payload: PAYLOAD });
    const [request] = await hook.received(1);
    expect(request!.body).toBe(`{"id":"${id}","type":"order.created","the \\"data\\"":${PAYLOAD}}`);
  });

  test("takes the config's default when the webhook is made, and keeps its own afterwards", async () => {
    const { api, deps } = configured;
    const [made, older] = [await configured.hook(), await configured.hook()];
    // As a webhook is stored that was made before the default was configured.
    await deps.db.query('update webhook set envelope = null where id = $1', [older.id]);
    await api.updateWebhook(older.id, { description: 'Edited', envelope: null });
    for (const { tenantId } of [made, older]) await api.publish(tenantId);
    expect(Object.keys(JSON.parse((await made.received(1))[0]!.body))).toEqual(['id', 'type', 'timestamp', 'data']);
    expect(Object.keys(JSON.parse((await older.received(1))[0]!.body))[0]).toBe('event_id');
    expect(await api.webhook(made.id, 'envelope { id data }')).toEqual({ envelope: { id: 'id', data: 'data' } });
  });

  test.each([
    [{ id: 'type' }, 'id and type are both named "type"'],
    [{ data: null }, 'envelope.data: cannot be left out'],
    [{ type: ' ' }, 'envelope.type: is blank'],
  ])('%j is refused', async (envelope, message) => {
    await expect(service.hook(200, { envelope })).rejects.toThrow(message);
  });
});

test('CLOUDEVENTS sends what the official SDK reads as a valid event', async () => {
  const hook = await service.hook(200, { format: 'CLOUDEVENTS', tenantId: 'acme/é "1"' });
  await service.api.publish(hook.tenantId, { payload: PAYLOAD, messageId: 'msg_1' });
  const [{ attempts }] = await settled(hook.id, 'DELIVERED');
  const [request] = hook.requests as [Received];
  const event = HTTP.toEvent(request) as CloudEvent<unknown>;
  expect(event.validate()).toBe(true);
  expect({ ...event }).toMatchObject({
    specversion: '1.0',
    id: 'msg_1',
    source: '/tenants/acme%2F%C3%A9%20%221%22',
    type: 'order.created',
    time: JSON.parse(request.body).time,
    data: JSON.parse(PAYLOAD),
  });
  expect(request.body).toContain(PAYLOAD);
  expectLogged(attempts[0], request);
  expect((await exported('attempts', hook.id)).requestHeaders['content-type']).toBe(request.headers['content-type']);
});

test.each([
  [{}, { transform: 'payload' }],
  [{}, { envelope: { id: 'id' } }],
  [{ transform: '{"a": payload}' }, { transform: '{"b": payload}' }],
  [{ transform: '{"a": payload}', format: 'BATCH' }, { transform: null }],
  [{ envelope: { id: 'id' } }, { envelope: { id: 'key' } }],
  [{ envelope: { id: 'id' }, format: 'BATCH' }, { transform: 'payload' }],
  [{ format: 'CLOUDEVENTS' }, { format: 'RAW' }],
])('a retry and the log keep the body of %j after a change to %j', async (before, after) => {
  const hook = await service.hook(500, before);
  await service.api.publish(hook.tenantId, { payload: PAYLOAD });
  const [{ nextAttemptAt }] = await settled(hook.id, 'ATTEMPTING');
  await service.api.updateWebhook(hook.id, after);
  hook.answer = 200;
  await service.advanceTo(nextAttemptAt);
  await settled(hook.id, 'DELIVERED');
  await service.api.publish(hook.tenantId, { payload: PAYLOAD });
  const deliveries = await settled(hook.id, 'DELIVERED', 'DELIVERED');

  const [first, retry, next] = hook.requests.map(({ body }) => body);
  expect(retry).toBe(first);
  expect(next!.slice(0, 5)).not.toBe(first!.slice(0, 5));
  deliveries.flatMap(({ attempts }) => attempts).forEach((attempt, i) => expectLogged(attempt, hook.requests[i]!));
});

describe('a transform', () => {
  const DOUBLE = '{"double": payload.n * 2}';

  test('is signed, and sends one request for each event even where the format is BATCH', async () => {
    const hook = await service.hook(200, { transform: '{"id": event.id, "n": payload.n}', format: 'BATCH' });
    const large = `{"n":2,"padding":"${'x'.repeat(20_000)}"}`;
    const ids = await service.api.publishMany(hook.tenantId, [
      { payload: PAYLOAD, messageId: 'a' },
      { payload: large },
    ]);
    const requests = await hook.received(2);
    expect(requests.map(({ body }) => body).sort()).toEqual([
      '{"id":"a","n":9007199254740993}',
      `{"id":"${ids[1]}","n":2}`,
    ]);
    for (const { body, headers } of requests) new Webhook(hook.secret).verify(body, headers);
  });

  test('that fails sends nothing, holds up nothing, has one notice, and can be retried after a fix', async () => {
    const { api } = service;
    const hook = await service.hook(200, { transform: DOUBLE, ordered: true });
    const payloads = ['{"n":"4"}', '{"n":"5"}', '{"n":3}'];
    await api.publishMany(
      hook.tenantId,
      payloads.map((payload) => ({ payload })),
    );
    const [failed] = await settled(hook.id, 'FAILED', 'FAILED', 'DELIVERED');
    expect(failed).toMatchObject({
      attemptCount: 0,
      attempts: [
        {
          errorCode: 'TRANSFORM',
          error: expect.stringMatching(/^The transform failed: .*string/),
          requestBody: null,
          requestHeaders: [],
        },
      ],
    });
    expect(await api.webhook(hook.id, 'status failingSince')).toEqual({ status: 'ACTIVE', failingSince: null });
    expect(await noticesOf(hook.id)).toEqual([
      { kind: 'TRANSFORM_FAILED', message: expect.stringContaining(failed.id) },
    ]);

    await api.updateWebhook(hook.id, { transform: '{"double": int(payload.n) * 2}' });
    await api.mutate('retryFailed', { webhookId: hook.id }, 'retried');
    await settled(hook.id, 'DELIVERED', 'DELIVERED', 'DELIVERED');
    expect(hook.requests.map(({ body }) => JSON.parse(body).double)).toEqual([6, 8, 10]);
  });

  test("that is slow does not hold up another tenant's later event", async () => {
    const slow = await service.hook(200, {
      transform: 'payload.exists(a, payload.exists(b, a > b))',
      maxConcurrency: 100,
    });
    const quick = await service.hook(200, { transform: 'payload' });
    const payload = JSON.stringify(Array(150).fill(1)).padEnd(100_000);
    let slowAnswered = Infinity;
    quick.answer = () => ((slowAnswered = slow.requests.length), 200);
    await service.api.publishMany(slow.tenantId, Array(100).fill({ payload }));
    await service.api.publish(quick.tenantId);
    await slow.received(100);
    expect(slowAnswered).toBeLessThan(100);
  });

  test('is applied by sendTest, which sends nothing if it fails', async () => {
    const hook = await service.hook(200, { transform: DOUBLE });
    const sendTest = (payload: string) => service.api.mutate('sendTest', { webhookId: hook.id, payload }, 'errorCode');
    expect(await sendTest('{"n":2}')).toEqual({ errorCode: null });
    expect(await sendTest('{"n":"x"}')).toEqual({ errorCode: 'TRANSFORM' });
    expect(hook.requests.map(({ body }) => body)).toEqual(['{"double":4}']);
  });

  test('can be tried without a webhook, and a ready one sends what the trial showed', async () => {
    const trial = (transform: string, payload: string) =>
      service.api.call(
        'query ($t: String!, $p: JSONText!) { testTransform(transform: $t, type: "order.created", payload: $p) { body error } }',
        { t: transform, p: payload },
      );
    expect(await trial(DOUBLE, '{"n":"x"}')).toEqual({ body: null, error: expect.stringContaining('string') });
    await expect(trial('{"a":', '{}')).rejects.toMatchObject({ code: 'BAD_USER_INPUT' });
    const ready = await service.api.call('{ readyTransforms { name transform } }');
    expect(ready.map(({ name }: { name: string }) => name)).toEqual(['slack', 'discord', 'teams']);
    for (const { transform } of ready) {
      const hook = await service.hook(200, { transform });
      await service.api.publish(hook.tenantId, { payload: PAYLOAD });
      expect(await trial(transform, PAYLOAD)).toEqual({ body: (await hook.received(1))[0]!.body, error: null });
    }
  });
});
