import { randomUUID } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { WebSocket } from 'ws';
import { createApollo, DELIVERIES, DELIVERY_UPDATED } from '../../examples/client/apollo.ts';
import { Hookwright, HookwrightError, type ClientOptions } from '../../src/client/index.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';

const ORIGIN = 'https://app.example.com';
const service = useService({ corsOrigins: [ORIGIN] });
const type = 'order.created';

const connect = (options?: Partial<ClientOptions>) =>
  new Hookwright({ url: service.url, key: ADMIN_KEY, retryDelayMs: 1, ...options });

async function all<T>(items: AsyncIterable<T>) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

/** A client whose first requests meet these faults. */
function faulty(...faults: ((send: () => Promise<Response>) => Promise<Response>)[]) {
  const seen = { requests: 0 };
  const client = connect({
    retries: 4,
    fetch: (...args) => (faults[seen.requests++] ?? ((send) => send()))(() => fetch(...args)),
  });
  return { client, seen };
}
const lostAnswer = async (send) => (await (await send()).text(), Promise.reject(new TypeError('fetch failed')));
const refusal = (status, code) => async () =>
  Response.json({ errors: [{ message: code, extensions: { code } }] }, { status });

describe('publishing', () => {
  test('takes an object, or JSON text that arrives byte for byte', async () => {
    const { tenantId, received } = await service.hook(200, { format: 'RAW', ordered: true });
    const text = '{ "id": 9007199254740993, "a": 1.0 }';
    await connect().publish({ tenantId, type, payload: { a: [1] } });
    await connect({ url: `${service.url}/graphql/` }).publish({ tenantId, type, payload: text });
    expect((await received(2)).map(({ body }) => body)).toEqual(['{"a":[1]}', text]);
  });

  test('outlasts lost answers, an outage, a proxy and the rate limit, and stores each event once', async () => {
    const tenantId = randomUUID();
    const event = { tenantId, type, payload: {} };
    const proxy = async () => new Response('<h1>Bad gateway</h1>', { status: 502 });
    const faults = [lostAnswer, refusal(200, 'UNAVAILABLE'), proxy, refusal(429, 'LIMIT_EXCEEDED')];
    expect(await faulty(...faults).client.publish(event)).toMatchObject({ duplicate: true });
    expect(await faulty(...faults).client.publishBatch([event, event])).toHaveLength(2);
    expect(await all(connect().events({ tenantId }))).toHaveLength(3);
  });

  test('gives up after its retries, and at once for a limit that waiting cannot lift', async () => {
    const down = faulty(...Array(9).fill(refusal(503, 'UNAVAILABLE')));
    await expect(down.client.publish({ type, payload: {} })).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect(down.seen.requests).toBe(5);
    const { client, seen } = faulty();
    const payload = { text: 'x'.repeat(2 ** 20) };
    await expect(client.publish({ type, payload })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    expect(seen.requests).toBe(1);
  });

  test('a receiver of the wrong kind, a silent one and an abort each end the call', async () => {
    const silent = service.receiver.endpoint(() => {});
    const event = { type, payload: {} };
    await expect(connect({ url: service.receiver.endpoint(200).url }).publish(event)).rejects.toMatchObject({
      code: 'BAD_RESPONSE',
    });
    const stop = new AbortController();
    const call = connect({ url: silent.url }).publish(event, { signal: stop.signal });
    await silent.received(1);
    stop.abort(new Error('Enough'));
    await expect(call).rejects.toThrow('Enough');
    await expect(connect({ url: silent.url, timeoutMs: 20, retries: 1 }).publish(event)).rejects.toMatchObject({
      code: 'NETWORK_ERROR',
    });
  });
});

test('a mutation whose outcome is unknown is not sent again, and a query is', async () => {
  const tenantId = randomUUID();
  const input = { tenantId, url: service.receiver.endpoint().url };
  await expect(faulty(lostAnswer).client.createWebhook(input)).rejects.toMatchObject({ code: 'NETWORK_ERROR' });
  expect(await all(faulty(lostAnswer).client.webhooks({ tenantId }))).toHaveLength(1);
});

test('errors carry their code', async () => {
  await expect(connect().retry('dlv_none')).rejects.toMatchObject({ code: 'NOT_FOUND', isTemporary: false });
  await expect(connect().request('{ nothing }')).rejects.toMatchObject({ code: 'GRAPHQL_VALIDATION_FAILED' });
  await expect(connect().publish({ type, payload: { id: 1n } })).rejects.toThrow('Give it as JSON text');
  const stranger = connect({ key: 'unknown' });
  await expect(stranger.webhook('x')).rejects.toMatchObject({ code: 'UNAUTHENTICATED', status: 401 });
  await expect(stranger.deliveryUpdates().next()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  expect(() => connect({ url: 'localhost:4000' })).toThrow(HookwrightError);
  expect(() => connect({ key: undefined })).toThrow('key: ');
});

test('the typed methods manage a webhook and its deliveries', async () => {
  const client = connect();
  const endpoint = service.receiver.endpoint(500);
  const { webhook, secret } = await client.createWebhook({
    tenantId: randomUUID(),
    url: endpoint.url,
    policy: 'strict',
  });
  const { id, tenantId } = webhook;
  expect(await client.updateWebhook(id, { description: 'Orders' })).toMatchObject({ description: 'Orders' });
  expect((await client.rotateSecret(id, { overlap: '0s' })).secret).not.toBe(secret);
  expect(await client.sendTest(id, { payload: { a: 1 } })).toMatchObject({ responseStatus: 500 });

  const { event } = await client.publish({ tenantId, type, payload: [] });
  expect(await client.event(event.id)).toMatchObject({ payload: '[]' });
  const attempt = await until(async () => (await all(client.attempts({ webhookId: id })))[0]);
  const deliveryId = attempt.delivery.id;
  expect(await client.whyNot(id, event.id)).toMatchObject({ delivery: { id: deliveryId } });
  await client.attemptNow(deliveryId);
  await until(async () => (await client.delivery(deliveryId)).attemptCount === 2);
  expect(await client.cancelDelivery(deliveryId)).toMatchObject({ status: 'FAILED' });
  endpoint.answer = 200;
  expect(await client.retry(deliveryId)).toMatchObject({ cycle: 2 });
  expect(await client.retryFailed(id, { since: new Date(0) })).toEqual({ retried: 0 });
  expect((await client.replay(deliveryId)).id).not.toBe(deliveryId);

  expect(await client.disable(id)).toMatchObject({ status: 'DISABLED' });
  expect(await client.enable(id)).toMatchObject({ disabledAt: null });
  await client.deleteWebhook(id);
  expect(await client.webhook(id)).toMatchObject({ status: 'DELETED' });
});

test('a list runs through its pages newest first, and the feed oldest first from a cursor', async () => {
  const client = connect();
  const filter = { tenantId: randomUUID() };
  const ids = await service.api.publishMany(filter.tenantId, 250);
  expect((await all(client.events(filter))).map(({ id }) => id)).toEqual(ids.toReversed());
  const pages = await all(client.eventFeed({ filter }));
  expect(pages.flatMap(({ events }) => events.map(({ id }) => id))).toEqual(ids);

  const after = pages.at(-1).cursor;
  expect(await all(client.eventFeed({ filter, after }))).toEqual([]);
  const next = client.eventFeed({ filter, after, pollMs: 5 }).next();
  const id = await service.api.publish(filter.tenantId);
  expect((await next).value.events).toMatchObject([{ id }]);
});

test('a subscription yields each change, ends quietly at an abort, and throws when its key is revoked', async () => {
  const { id, tenantId } = await service.hook();
  const stop = new AbortController();
  const statuses = [];
  const options = { signal: stop.signal, onReady: () => service.api.publish(tenantId) };
  for await (const { status } of connect().deliveryUpdates({ tenantId }, options)) {
    statuses.push(status);
    if (status === 'DELIVERED') stop.abort();
  }
  expect(statuses).toEqual(['PENDING', 'DELIVERED']);

  const { token, keyId } = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
  const onReady = () => service.api.mutate('revokeApiKey', { id: keyId });
  await expect(all(connect({ key: token }).webhookUpdates({ id }, { onReady }))).rejects.toMatchObject({
    code: 'UNAUTHENTICATED',
  });
});

test("the Apollo Client example keeps a query's result up to date by subscription", async () => {
  const hook = await service.hook(500);
  const { token } = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: hook.tenantId });
  const apollo = createApollo(service.url, token, WebSocket);
  await service.api.publish(hook.tenantId);
  const { data } = await apollo.query({ query: DELIVERIES });
  expect(data.deliveries.nodes).toMatchObject([{ eventType: type }]);

  let updates = 0;
  const subscription = apollo.subscribe({ query: DELIVERY_UPDATED }).subscribe(() => updates++);
  await until(async () => (await service.api.publish(hook.tenantId), updates > 0));
  hook.answer = 200;
  await eventually(async () => {
    await service.advance('1m');
    expect(apollo.readQuery({ query: DELIVERIES }).deliveries.nodes).toMatchObject([{ status: 'DELIVERED' }]);
  });
  subscription.unsubscribe();
  apollo.stop();
});

test('only pages from the listed origins may call the API, and they can read a refusal too', async () => {
  const allowed = async (origin, init) =>
    (await fetch(`${service.url}/graphql`, { ...init, headers: { origin, ...init.headers } })).headers;
  const preflight = {
    method: 'OPTIONS',
    headers: {
      'access-control-request-method': 'POST',
      'access-control-request-headers': 'authorization,content-type',
    },
  };
  expect((await allowed(ORIGIN, preflight)).get('access-control-allow-headers')).toBe('authorization,content-type');
  for (const request of [preflight, { method: 'POST' }]) {
    expect((await allowed(ORIGIN, request)).get('access-control-allow-origin')).toBe(ORIGIN);
    for (const origin of [`${ORIGIN}.example.net`, 'http://app.example.com', 'null']) {
      expect((await allowed(origin, request)).get('access-control-allow-origin')).toBeNull();
    }
  }
});
