import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import { Webhook } from 'standardwebhooks';
import { messageOf } from '../../base/errors.ts';
import { standardKeyOf } from '../../transport/secrets.ts';
import { CommandError } from '../shared/errors.ts';

const HOST = '127.0.0.1';
const MAX_BODY_BYTES = 32 * 1024 * 1024;
const EVENTS_REMEMBERED = 100_000;

export interface Receipt {
  receivedAt: string;
  /** The `webhook-id` header. */
  id: string | null;
  type: string | null;
  isVerified: boolean;
  /** Why it did not verify. */
  problem: string | null;
  /** What we answered. */
  status: number;
  headers: IncomingMessage['headers'];
  body: string;
}

export interface ReceiverOptions {
  port?: number;
  /** How many requests for each event get `failStatus` before one gets 200. */
  failures?: number;
  failStatus?: number;
  onReceipt(receipt: Receipt): void;
}

export interface Receiver {
  url: string;
  /** Requests wait for this, since the first may arrive before the answer that holds the secret. */
  verifyWith(secret: string): void;
  close(): void;
}

/** A loopback server that checks signatures as any receiver would, with the Standard Webhooks library. */
export async function startReceiver(options: ReceiverOptions): Promise<Receiver> {
  const { port = 0, failures = 0, failStatus = 500, onReceipt } = options;
  const requestCounts = new LRUCache<string, number>({ max: EVENTS_REMEMBERED });
  let useVerifier: (verifier: Webhook) => void;
  const verifier = new Promise<Webhook>((resolve) => (useVerifier = resolve));

  function statusFor(id: string): number {
    const requests = (requestCounts.get(id) ?? 0) + 1;
    requestCounts.set(id, requests);
    return requests > failures ? 200 : failStatus;
  }

  async function receive(request: IncomingMessage): Promise<number> {
    const headers = request.headers as Record<string, string>;
    if (Number(headers['content-length']) > MAX_BODY_BYTES) return 413;
    const body = await buffer(request);
    let problem = null;
    try {
      (await verifier).verify(body, headers, { jsonParse: false });
    } catch (error) {
      problem = messageOf(error);
    }
    const { 'webhook-id': id = null, 'webhook-event-type': type = null } = headers;
    const status = problem ? 401 : statusFor(id!);
    const receivedAt = new Date().toISOString();
    onReceipt({ receivedAt, id, type, isVerified: !problem, problem, status, headers, body: body.toString() });
    return status;
  }

  const server = createServer((request, response) => {
    receive(request).then(
      (status) => response.writeHead(status).end(),
      () => response.destroy(),
    );
  });
  await once(server.listen(port, HOST), 'listening').catch((error: unknown) => {
    throw new CommandError(`Cannot listen on port ${port}: ${messageOf(error)}. Choose another with --port.`);
  });
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    verifyWith: (secret) => useVerifier(new Webhook(standardKeyOf(secret), { format: 'raw' })),
    close: () => server.close().closeAllConnections(),
  };
}
