import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { until } from './until.ts';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders & Record<string, string>;
  body: string;
}

/** Returns a status, or nothing once it has taken charge of the response. */
export type Answer = (request: Received, response: ServerResponse) => number | void | Promise<number | void>;

export interface Endpoint {
  url: string;
  requests: Received[];
  /** May be replaced at any time. */
  answer: number | Answer;
  /** Waits until there are at least this many requests, and returns them all. */
  received(count: number): Promise<Received[]>;
}

/** A loopback HTTP server with any number of endpoints, each with its own answers and record. */
export async function startReceiver() {
  const endpoints: Endpoint[] = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => null);
    const endpoint = endpoints[parseInt(incoming.url!.slice(1))];
    if (body === null || !endpoint) return void response.writeHead(404).end();
    const request = { path: incoming.url!, headers: incoming.headers as Received['headers'], body };
    endpoint.requests.push(request);
    const status = typeof endpoint.answer === 'number' ? endpoint.answer : await endpoint.answer(request, response);
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    origin,
    endpoint(answer: Endpoint['answer'] = 200): Endpoint {
      const requests: Received[] = [];
      const received = (count: number) =>
        until(() => (requests.length >= count ? requests : null)) as Promise<Received[]>;
      const endpoint = { url: `${origin}/${endpoints.length}`, requests, answer, received };
      endpoints.push(endpoint);
      return endpoint;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;
