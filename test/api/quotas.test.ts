import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { afterEach, expect, test } from '@jest/globals';
import pg from 'pg';
import { WebSocket } from 'ws';
import { Hookwright } from '../../src/client/index.ts';
import { authenticate } from '../../src/features/keys/authentication.ts';
import type { Api } from '../support/api.ts';
import { query } from '../support/database.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';

const MB = 1024 * 1024;
const LARGE = `"${'a'.repeat(MB - 2)}"`;
const NESTED = `{"a":${'['.repeat(4 * MB)}${']'.repeat(4 * MB)}}`;
const PAYLOADS = 'subscription { deliveryUpdated { event { payload } } }';
const limits = { tenantApiBytes: 2 * MB, tenantApiRequests: 30, tenantSockets: 4, tenantSubscriptions: 100 };
const service = useService({ limits });

const cleanups: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

async function newTenant() {
  const hook = await service.hook();
  const api = await service.api.withKey({ scopes: ['WEBHOOKS_READ', 'EVENTS_PUBLISH'], tenantId: hook.tenantId });
  return { hook, api, quota: (await authenticate(service.deps, `Bearer ${api.token}`)).quota };
}

async function openSocket(api?: Api) {
  const socket = new WebSocket(`${service.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  cleanups.push(() => socket.terminate());
  const messages = [];
  socket.on('error', () => {}).on('message', (data) => messages.push(JSON.parse(String(data))));
  const closed = new Promise((resolve) => socket.on('close', (code, reason) => resolve(`${code} ${reason}`)));
  const send = (message: object) => socket.send(JSON.stringify(message));
  await once(socket, 'open');
  if (api) {
    send({ type: 'connection_init', payload: { authorization: `Bearer ${api.token}` } });
    await Promise.race([once(socket, 'message'), closed]);
  }
  async function subscribe(count: number, query: string) {
    for (let n = 0; n < count; n++) send({ type: 'subscribe', id: `${messages.length}-${n}`, payload: { query } });
    messages.length = 0;
    send({ type: 'ping' });
    await until(() => messages.some(({ type }) => type === 'pong'));
  }
  return { socket, messages, closed, subscribe };
}

function post(api: Api, headers = {}) {
  const request = httpRequest(`${service.url}/graphql`, {
    method: 'POST',
    agent: false,
    headers: { authorization: `Bearer ${api.token}`, 'content-type': 'application/json', ...headers },
  });
  cleanups.push(() => request.destroy());
  return request.on('error', () => {});
}

/** Publishes a large event for a new tenant, and sees it delivered and announced. */
async function expectOthersServed() {
  const { hook, api } = await newTenant();
  const watch = await api.subscribe(PAYLOADS);
  await api.publish(null, { payload: LARGE });
  await hook.received(1);
  await until(() => watch.updates.length === 2);
  await watch.close();
}

test('sockets that stop reading hold only their quota, and get everything once they read again', async () => {
  const { api, quota } = await newTenant();
  const sockets = [await openSocket(api), await openSocket(api)];
  for (const { socket, subscribe } of sockets) await subscribe(15, PAYLOADS).then(() => socket.pause());
  await api.publish(null, { payload: LARGE });
  await until(() => quota.answerBytes.heldBytes > limits.tenantApiBytes);
  await expectOthersServed();
  await api.publish(null, { type: 'its.own', payload: LARGE });
  expect(quota.answerBytes.heldBytes).toBeLessThan(limits.tenantApiBytes + 1.1 * MB);

  for (const { socket } of sockets) socket.resume();
  await until(() => sockets.every(({ messages }) => messages.filter(({ payload }) => payload?.data).length >= 30));
  for (const { socket } of sockets) socket.terminate();
  await eventually(() => expect(quota.answerBytes.heldBytes).toBe(0));
}, 60_000);

test('responses that nobody reads hold only their quota, until their callers go', async () => {
  const { api, quota } = await newTenant();
  await api.publishMany(null, Array(12).fill({ payload: LARGE }));
  const body = JSON.stringify({ query: '{ events { nodes { payload } } }' });
  const unread = Array.from({ length: 10 }, () => post(api).end(body));
  await Promise.race(unread.map((request) => once(request, 'response').catch(() => {})));
  await expectOthersServed();
  expect(quota.answerBytes.heldBytes).toBeLessThan(limits.tenantApiBytes + 12.1 * MB);

  for (const request of unread) request.destroy();
  await eventually(() => expect(quota.answerBytes.heldBytes).toBe(0));
  expect((await api.call('{ events { nodes { payload } } }')).nodes).toEqual(Array(12).fill({ payload: LARGE }));
}, 60_000);

test('an operation that could return many fields waits for room before it runs', async () => {
  const { api, quota } = await newTenant();
  const unread = quota.answerBytes.open();
  unread.reserve(3 * MB);
  let isAnswered = false;
  const costly = api
    .call('{ webhooks(first: 100) { nodes { deliveries(first: 100) { nodes { id status } } } } }')
    .finally(() => (isAnswered = true));
  for (let n = 0; n < 10; n++) await api.call('{ webhooks { nodes { id } } }');
  expect(isAnswered).toBe(false);
  unread.release();
  expect(await costly).toEqual({ nodes: [{ deliveries: { nodes: [] } }] });
});

test('large bodies wait unread for room, while small ones pass', async () => {
  const { api, quota } = await newTenant();
  const body = JSON.stringify({ query: '{ me { id } }', variables: { unused: 'a'.repeat(3 * MB) } });
  const requests = Array.from({ length: 5 }, () => post(api, { 'content-length': body.length }));
  for (const request of requests) request.write(body.slice(0, -1));
  await until(() => quota.requestBytes.heldBytes > 0);
  await expectOthersServed();
  await api.publish(null);
  expect(quota.requestBytes.heldBytes).toBe(body.length);

  const responses = await Promise.all(requests.map((request) => once(request.end('}'), 'response')));
  expect(responses.map(([{ statusCode }]) => statusCode)).toEqual(Array(5).fill(200));
  await eventually(() => expect(quota.requestBytes.heldBytes).toBe(0));
});

test("one tenant's slow lists leave connections for the others, and only so many may wait", async () => {
  const { api } = await newTenant();
  const other = await newTenant();
  const blocker = new pg.Client(service.databaseUrl);
  await blocker.connect();
  cleanups.push(() => blocker.end());
  await blocker.query('begin; lock table hookwright.recovery');
  const statuses = [];
  const list = '{ a: recoveries { nodes { id } } b: recoveries { nodes { id } } }';
  const calls = Array.from({ length: 35 }, () => api.request(list).then(({ status }) => statuses.push(status)));
  await until(() => statuses.length === 5);
  const blocked = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock' and query like '%as cursor%'`;
  await eventually(async () => expect(await query(service.databaseUrl, blocked)).toHaveLength(2));
  expect((await other.api.call('{ webhooks { nodes { id } } }')).nodes).toEqual([{ id: other.hook.id }]);

  await blocker.query('commit');
  await Promise.all(calls);
  expect(statuses).toEqual([...Array(5).fill(429), ...Array(30).fill(200)]);
});

test('pipelined requests whose connection is lost are no longer counted', async () => {
  const { api } = await newTenant();
  const body = JSON.stringify({ query: '{ webhooks { nodes { id } } }' });
  const head = `POST /graphql HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${api.token}\r\ncontent-type: application/json`;
  const socket = connect(Number(new URL(service.url).port), '127.0.0.1');
  socket.write(`${head}\r\ncontent-length: ${body.length}\r\n\r\n${body}`.repeat(30));
  await once(socket, 'data');
  socket.resetAndDestroy();
  await eventually(async () => {
    await Promise.all(Array.from({ length: 30 }, () => api.call('{ webhooks { nodes { id } } }')));
  });
});

test('deeply nested variables are refused unparsed, over HTTP and over a WebSocket', async () => {
  const { api } = await newTenant();
  // Neither is closed, so a parser would have reported bad syntax instead.
  const payload = `{"query":"{ me { id } }","variables":${NESTED}`;
  const headers = { authorization: `Bearer ${api.token}`, 'content-type': 'application/json' };
  const response = await fetch(`${service.url}/graphql`, { method: 'POST', headers, body: payload });
  expect(response.status).toBe(413);
  expect((await response.json()).errors).toEqual([
    { message: expect.stringContaining('64 levels'), extensions: { code: 'LIMIT_EXCEEDED' } },
  ]);
  const { socket, closed } = await openSocket(api);
  socket.send(`{"type":"subscribe","id":"1","payload":${payload}`);
  expect(await closed).toMatch(/^4400 .*64 levels/);
});

test('without a key, no body is parsed and a socket may send very little', async () => {
  const headers = { 'content-type': 'application/json' };
  expect((await fetch(`${service.url}/nothing`, { method: 'POST', headers, body: '{' })).status).toBe(404);
  const { socket, closed, messages } = await openSocket();
  socket.send(JSON.stringify({ type: 'ping', payload: { text: 'a'.repeat(20_000) } }));
  expect(await closed).toBe('1006 ');
  expect(messages).toEqual([]);
});

test('a large mutation can be sent over a WebSocket', async () => {
  const { api, hook, quota } = await newTenant();
  const { socket } = await openSocket(api);
  const query = 'mutation ($payload: JSONText!) { publish(input: { type: "a", payload: $payload }) { duplicate } }';
  socket.send(JSON.stringify({ type: 'subscribe', id: '1', payload: { query, variables: { payload: LARGE } } }));
  await hook.received(1);
  expect(quota.requestBytes.heldBytes).toBe(0);
});

test('a tenant has only so many sockets and subscriptions, over all its keys', async () => {
  const { api, hook } = await newTenant();
  const second = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: hook.tenantId });
  const sockets = await Promise.all([api, api, second, second].map(openSocket));
  const updates = new Hookwright({ url: service.url, key: api.token }).webhookUpdates();
  await expect(updates.next()).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED', isTemporary: true });

  await sockets[0].subscribe(100, PAYLOADS);
  await sockets[2].subscribe(1, PAYLOADS);
  expect(sockets[2].messages[0]).toMatchObject({ payload: [{ extensions: { code: 'LIMIT_EXCEEDED' } }] });
  sockets[0].socket.terminate();
  await eventually(async () => {
    const watch = await api.subscribe(PAYLOADS);
    await watch.close();
    expect(watch.error).toBeUndefined();
  });
});

test('a subscription filtered by idempotency key gets that event alone', async () => {
  const { api } = await newTenant();
  const watch = await api.subscribe(
    'subscription { deliveryUpdated(filter: { idempotencyKey: "b", status: [DELIVERED] }) { eventId } }',
  );
  await (await newTenant()).api.publish(null, { idempotencyKey: 'b' });
  const ids = await api.publishMany(null, [{}, { idempotencyKey: 'a' }, { idempotencyKey: 'b' }]);
  await eventually(() => expect(watch.updates).toEqual([{ eventId: ids[2] }]));
  await watch.close();
});

test("one tenant's flood of changes ends only its own subscriptions", async () => {
  const [flooding, quiet] = [await newTenant(), await newTenant()];
  const done = 'subscription { deliveryUpdated(filter: { status: [DELIVERED] }) { id } }';
  const [theirs, mine] = [await flooding.api.subscribe(done), await quiet.api.subscribe(done)];
  await flooding.api.publish(null);
  await until(() => theirs.updates.length === 1);
  const line = `${theirs.updates[0].id},${flooding.hook.id},1,0,,,,`;
  service.deps.listener.emit('deliveries', Array(210_000).fill(line).join('\n'));
  await quiet.api.publish(null);
  await until(() => theirs.error && mine.updates.length === 1);
  expect([theirs.error.code, mine.error]).toEqual(['UPDATES_MISSED', undefined]);
  await Promise.all([theirs.close(), mine.close()]);
});
