import { once } from 'node:events';
import { afterEach, expect, jest, test } from '@jest/globals';
import { WebSocketServer } from 'ws';
import { Hookwright } from '../../src/client/index.ts';

let server: WebSocketServer;

/** Starts a subscription against a server that says nothing until the test makes it. */
async function connect(signal?: AbortSignal) {
  server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const client = new Hookwright({ url: `http://127.0.0.1:${server.address().port}`, key: 'any' });
  const updates = client.webhookUpdates({}, { signal });
  const next = updates.next();
  const [socket] = await once(server, 'connection');
  await once(socket, 'message');
  async function accept() {
    socket.send('{"type":"connection_ack"}');
    const [message] = await once(socket, 'message');
    return JSON.parse(message).id;
  }
  return { updates, next, socket, accept };
}

afterEach(() => {
  jest.useRealTimers();
  for (const socket of server.clients) socket.terminate();
  server.close();
});

test('a normal close, as by a proxy, throws and is not hidden by a new socket', async () => {
  const { next, socket, accept } = await connect();
  await accept();
  socket.close(1000);
  await expect(next).rejects.toMatchObject({ code: 'NETWORK_ERROR' });
});

test('an abort ends a subscription that the service has not accepted yet', async () => {
  const stop = new AbortController();
  const { next } = await connect(stop.signal);
  stop.abort();
  expect(await next).toEqual({ done: true, value: undefined });
});

test('a socket that has gone silent counts as lost', async () => {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
  const { next, accept } = await connect();
  await accept();
  jest.advanceTimersByTime(60_000);
  await expect(next).rejects.toMatchObject({ code: 'NETWORK_ERROR', cause: { message: 'Nothing came for 60000 ms' } });
});

test('a loop that falls too far behind gets what had come, and then UPDATES_MISSED', async () => {
  const { updates, next, socket, accept } = await connect();
  const id = await accept();
  const data = { webhookUpdated: { description: 'a'.repeat(1024 * 1024) } };
  for (let n = 0; n < 70; n++) socket.send(JSON.stringify({ type: 'next', id, payload: { data } }));
  await next;
  await once(socket, 'close');
  let count = 0;
  const readRest = async () => {
    while (!(await updates.next()).done) count++;
  };
  await expect(readRest()).rejects.toMatchObject({ code: 'UPDATES_MISSED' });
  expect(count).toBe(64);
});
