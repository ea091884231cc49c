import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { afterEach } from '@jest/globals';
import { AddressRules, endpointOf, LOOPBACK_NETWORKS, Transport } from '../../src/transport/index.ts';
import { createAuthority } from '../support/certificates.ts';

const loopback = new AddressRules(LOOPBACK_NETWORKS);
export const authority = await createAuthority();
export const OK = 'HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n';
const cleanUps = [];

afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

export async function listen(server, scheme = 'http') {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  return { server, sockets, port, url: `${scheme}://127.0.0.1:${port}/` };
}

export const receiver = (handle = (_, response) => response.end()) => listen(http.createServer(handle));
export const rawReceiver = (onData) => listen(net.createServer((socket) => socket.on('data', () => onData(socket))));
export const tlsReceiver = async (options = {}) =>
  listen(
    https.createServer(await authority.issue(options), (_, response) => response.end()),
    'https',
  );
export const closed = (socket) =>
  new Promise((resolve) => (socket.closed ? resolve(null) : socket.on('close', resolve)));

/** A socket that dials nothing, and fails with `code` or else stays silent. */
export function stubSocket(code?, address?) {
  const socket = new net.Socket();
  if (code) setImmediate(() => socket.destroy(Object.assign(new Error(code), { code, address })));
  return socket;
}

export function sender(options = {}) {
  const transport = new Transport({ ca: authority.ca, resolve: async () => ['127.0.0.1'], ...options });
  cleanUps.push(() => transport.close());
  const send = (url, { rules = loopback, headers = {}, ...request } = {}) =>
    transport.send({
      endpoint: endpointOf({ url, password: null, headers, rules }),
      headers: { 'content-type': 'application/json', 'user-agent': 'ours' },
      body: Buffer.from('{"a": 1.0}'),
      timeoutMs: 60_000,
      responseBodyChars: 10,
      ...request,
    });
  return Object.assign(send, { close: () => transport.close() });
}
