import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { createClient } from 'graphql-ws';
import pg from 'pg';
import { WebSocket } from 'ws';
import { DEFAULT_LIMITS } from '../../src/base/limits.ts';
import { OperationLimits } from '../../src/server/operation-limits.ts';
import { createDatabase } from '../support/database.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { startProcess } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';

const MB = 1024 * 1024;
const times = (count: number, text: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => text(n)).join(' ');
const tooMuch = (message: string) => ({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining(message) });

describe('with the default limits, in a process with a small heap', () => {
  let database, server;
  beforeAll(async () => {
    database = await createDatabase();
    server = await startProcess(database.url, { env: { NODE_OPTIONS: '--max-old-space-size=256' } });
  });
  afterAll(async () => {
    await server.stop();
    await database.drop();
  });

  test('a payload may have exactly 1 MB, and 128 levels', async () => {
    const sized = (bytes: number) => ({ payload: `"${'a'.repeat(bytes - 2)}"` });
    const nested = (levels: number) => ({ payload: '['.repeat(levels) + ']'.repeat(levels) });
    await server.api.publishMany('t', [sized(MB), nested(128)]);
    await expect(server.api.publish('t', sized(MB + 1))).rejects.toMatchObject(tooMuch('1048576'));
    for (const levels of [129, 500_000])
      await expect(server.api.publish('t', nested(levels))).rejects.toMatchObject(tooMuch('128 levels'));
  });

  test.each([
    ['depth', `{ delivery(id: "1") { ${'lastAttempt { delivery { '.repeat(8)} id ${'} }'.repeat(8)} } }`, '15 levels'],
    ['depth beyond the stack', `{ ${'a { '.repeat(15_000)} a ${'}'.repeat(15_000)} }`, '15 levels'],
    ['length', `{ me { ${'id '.repeat(1_000_000)} } }`, '50000 tokens'],
    ['aliases', `{ ${times(101, (n) => `a${n}: me { id }`)} }`, '100 aliases'],
    ['long alias', `{ ${'a'.repeat(101)}: me { id } }`, '100 characters'],
    ['aliases of the schema', '{ __schema { a: types { name } } }', '__schema'],
    ['lines', `{ me { id } }${'\n#'.repeat(10_000)}`, '10000 lines'],
    ['fields to compare', `{ ${times(900, () => 'me { id }')} }`, 'too often'],
    ['arguments to compare', `{ ${times(30, () => `event(id: "${'a'.repeat(10_000)}") { id }`)} }`, 'too often'],
    [
      'fragments to compare',
      `{ ${times(500, (n) => `...f${n}`)} } ${times(500, (n) => `fragment f${n} on Query { a${n} }`)}`,
      'too often',
    ],
    ['repeated fields', `{ ${times(10_000, () => 'me { id }')} }`, '2000 fields'],
    [
      'fragments that double',
      `{ ...f0 } ${times(200, (n) => `fragment f${n} on Query { me { id } ...f${n + 1} ...f${n + 1} }`)}`,
      'fields',
    ],
    [
      'empty fragments',
      `{ ${times(3000, (n) => `...f${n}`)} } ${times(3000, (n) => `fragment f${n} on Query { ...g }`)}`,
      'fields',
    ],
    [
      'many operations',
      `${times(3000, (n) => `query q${n} { ...f }`)} fragment f on Query { ${times(450, () => 'me { id }')} }`,
      'fields',
    ],
    [
      'cost',
      `query ($n: Int!) { webhooks(first: $n) { nodes { deliveries(first: $n) { nodes { attempts(first: $n) { nodes { id } } } } } } }`,
      '"first"',
    ],
  ])('an operation is refused for its %s', async (_, query, message) => {
    await expect(server.api.call(query)).rejects.toMatchObject(tooMuch(message));
  });

  test('an oversized batch or request is refused, and a full batch written inline is not', async () => {
    const inline = (count: number) =>
      `mutation { publishBatch(inputs: [${times(count, () => '{ type: "a", payload: "1", tenantId: "t" }')}]) { duplicate } }`;
    expect(await server.api.call(inline(1000))).toHaveLength(1000);
    await expect(server.api.call(inline(1001))).rejects.toMatchObject(tooMuch('Split the batch'));
    const inputs = Array(400_000).fill({ type: 'a', payload: '1' });
    await expect(
      server.api.call('mutation ($inputs: [PublishInput!]!) { publishBatch(inputs: $inputs) { duplicate } }', {
        inputs,
      }),
    ).rejects.toMatchObject(tooMuch('inputs'));
    await expect(server.api.publish('t', { payload: 'a'.repeat(16 * MB) })).rejects.toMatchObject(tooMuch('16777216'));
  });

  test('a huge name or enum value is refused without a search for similar ones', async () => {
    const huge = 'a'.repeat(12 * MB);
    const list = 'query ($filter: DeliveryFilter) { deliveries(filter: $filter) { nodes { id } } }';
    const noSuchValue = 'Give one of PENDING';
    await expect(server.api.call(`{ ${huge} }`)).rejects.toMatchObject(tooMuch('100 characters'));
    await expect(server.api.call(list, { filter: { [huge]: 1 } })).rejects.toMatchObject(tooMuch('100 bytes'));
    await expect(server.api.call(list, { filter: { status: [huge] } })).rejects.toThrow(noSuchValue);
    await expect(server.api.call(`{ deliveries(filter: { status: ["${huge}"] }) { nodes { id } } }`)).rejects.toThrow(
      noSuchValue,
    );
  });

  test('an answer that would hold too many large payloads is refused', async () => {
    const payload = `"${'a'.repeat(MB - 2)}"`;
    for (let n = 0; n < 10; n++) await server.api.publishMany('large', Array(10).fill({ payload }));
    const page = (first: number) => `events(filter: { tenantId: "large" }, first: ${first}) { nodes { payload } }`;
    await expect(server.api.call(`{ ${times(100, (n) => `a${n}: ${page(100)}`)} }`)).rejects.toMatchObject(
      tooMuch('first'),
    );
    await expect(server.api.call(`{ ${times(100, (n) => `a${n}: ${page(10)}`)} }`)).rejects.toMatchObject(
      tooMuch('first'),
    );
    expect((await server.api.call(`{ ${page(20)} }`)).nodes).toHaveLength(20);
  });
});

describe('with small limits', () => {
  const limits = {
    webhooksPerTenant: 2,
    tenantKeyRequestsPerSecond: 5,
    subscriptionsPerConnection: 2,
    bufferedUpdates: 50,
    // One tenant may fill half.
    pendingPublishBytes: 200_000,
  };
  const service = useService({ limits });
  const connect = () =>
    createClient({
      url: `${service.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${ADMIN_KEY}` },
    });

  test('a tenant has only so many webhooks, even when they are made at once', async () => {
    const made = await Promise.allSettled(Array.from({ length: 6 }, () => service.hook(200, { tenantId: 'few' })));
    expect(made.map((result) => result.reason?.code).filter(Boolean)).toEqual(Array(4).fill('LIMIT_EXCEEDED'));
  });

  test("a tenant's key is held to its rate, and other keys are not", async () => {
    const api = await service.api.withKey({ scopes: ['EVENTS_PUBLISH'], tenantId: 'hasty' });
    const burst = async (caller) =>
      (await Promise.all(Array.from({ length: 60 }, () => caller.request('{ me { id } }')))).map(
        ({ status }) => status,
      );
    expect(new Set(await burst(api))).toEqual(new Set([200, 429]));
    expect(new Set(await burst(service.api))).toEqual(new Set([200]));
    await service.advance('1s');
    await api.publish(null);
  });

  test('a connection has only so many subscriptions', async () => {
    const client = connect();
    const errors = [];
    for (let n = 0; n < 3; n++)
      client.subscribe(
        { query: 'subscription { webhookUpdated { id } }' },
        { next() {}, complete() {}, error: (error) => errors.push(error) },
      );
    await until(() => errors.length);
    await client.dispose();
    expect(errors).toMatchObject([[{ extensions: { code: 'LIMIT_EXCEEDED' } }]]);
  });

  test('a subscriber that stops reading is cut off, and told', async () => {
    const { tenantId } = await service.hook();
    const socket = new WebSocket(`${service.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
    const messages = [];
    socket.on('message', (data) => messages.push(String(data).slice(0, 300)));
    await once(socket, 'open');
    socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${ADMIN_KEY}` } }));
    await until(() => messages.length === 1);
    socket.send(
      JSON.stringify({
        type: 'subscribe',
        id: '1',
        payload: { query: 'subscription { deliveryUpdated { event { payload } } }' },
      }),
    );
    socket.send(JSON.stringify({ type: 'ping' }));
    await until(() => messages.length === 2);
    socket.pause();
    for (let n = 0; n < 12; n++)
      await service.api.publishMany(tenantId, Array(10).fill({ payload: `"${'a'.repeat(200_000)}"` }));
    socket.resume();
    await eventually(() => expect(messages.at(-1)).toContain('UPDATES_MISSED'));
    socket.terminate();
  });

  test('while commits are held up, publishers are pushed back and nothing acknowledged is lost', async () => {
    const blocker = new pg.Client(service.databaseUrl);
    await blocker.connect();
    await blocker.query('begin; lock table hookwright.event in share mode');
    const codes = [];
    const calls = Array.from({ length: 30 }, () =>
      service.api
        .publish('pushed', { payload: `"${'a'.repeat(10_000)}"` })
        .catch((error) => void codes.push(error.code)),
    );
    await until(() => codes.length === 20);
    await blocker.end();
    const acknowledged = (await Promise.all(calls)).filter(Boolean);
    const { nodes } = await service.api.call('{ events(filter: { tenantId: "pushed" }) { nodes { id } } }');
    expect(new Set(codes)).toEqual(new Set(['UNAVAILABLE']));
    expect(nodes.map(({ id }) => id).sort()).toEqual(acknowledged.sort());
  });
});

test('a selection measures the same whether it is written in place or through fragments', () => {
  const { selection } = fc.letrec((tie) => ({
    selection: fc.array(
      fc.record({
        head: fc.constantFrom('a', 'b: a', 'nodes', 'a(first: 3)', 'a(first: $n)'),
        inner: fc.option(tie('selection'), { maxDepth: 5, freq: 3, depthIdentifier: 'selection' }),
      }),
      { minLength: 1, maxLength: 3 },
    ),
  }));
  function verdict(fields, useFragments: boolean) {
    const fragments = [];
    function write(list) {
      const text = `{ ${list.map(({ head, inner }) => `${head} ${inner ? write(inner) : ''}`).join(' ')} }`;
      return useFragments ? `{ ...f${fragments.push(`fragment f${fragments.length + 1} on T ${text}`)} }` : text;
    }
    try {
      new OperationLimits({ ...DEFAULT_LIMITS, queryDepth: 4, queryAliases: 4, queryCost: 150 }).parse(
        `${write(fields)} ${fragments.join(' ')}`,
      );
      return 'passed';
    } catch (error) {
      return error.message;
    }
  }
  const verdicts = new Set();
  fc.assert(
    fc.property(selection, (fields) => {
      verdicts.add(verdict(fields, false).replace(/\d+/g, ''));
      expect(verdict(fields, true)).toBe(verdict(fields, false));
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(verdicts.size).toBe(4);
});
