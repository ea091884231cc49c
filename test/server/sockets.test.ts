import { once } from 'node:events';
import { beforeAll, expect, test } from '@jest/globals';
import WebSocket from 'ws';
import { startTestService, type TestService } from '../support/service.ts';

let service: TestService;
beforeAll(async () => void (service = await startTestService()));

test('the first socket gets the protocol that is served, and does not hold up a stop by falling silent', async () => {
  const socket = new WebSocket(`${service.url.replace('http', 'ws')}/graphql`, ['graphql-ws', 'graphql-transport-ws']);
  await once(socket, 'open');
  socket.pause();
  await service.stop();
  socket.terminate();
  expect(socket.protocol).toBe('graphql-transport-ws');
  // Left to itself, ws waits 30 seconds for an answer to its close.
}, 25_000);
