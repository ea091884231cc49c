import { createHmac, type KeyObject } from 'node:crypto';
import { Client, util } from 'undici';
import { exchange, type Reply } from '../harness/http.ts';
import type { Log } from './log.ts';
import type { Deliver, Job } from './queue.ts';

const TIMEOUT_MS = 15_000;
const RESPONSE_CHARS = 2000;

export interface Endpoint {
  origin: string;
  path: string;
  key: KeyObject;
}

/** By origin. As in Hookwright, a stack spares each request the scan that undici's Pool makes. */
const idleClients = new Map<string, Client[]>();

/** Signs by Standard Webhooks. */
async function send({ origin, path, key }: Endpoint, job: Job): Promise<Reply> {
  const body = Buffer.from(job.body);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', key).update(`${job.eventId}.${timestamp}.`).update(body).digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': job.eventId,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  const idle = idleClients.get(origin) ?? idleClients.set(origin, []).get(origin)!;
  const client = idle.pop() ?? new Client(origin, { headersTimeout: TIMEOUT_MS, bodyTimeout: TIMEOUT_MS });
  try {
    return await exchange(client, { path, method: 'POST', headers, body });
  } catch (error) {
    return { status: 0, headers: [], text: String(error) };
  } finally {
    idle.push(client);
  }
}

export function deliverTo(endpoints: Endpoint[], log: Log | null): Deliver {
  return async (job, attemptNumber) => {
    const startMs = Date.now();
    const { status, headers, text } = await send(endpoints[job.webhookId]!, job);
    if (log) {
      const response = [JSON.stringify(util.parseHeaders(headers)), text.slice(0, RESPONSE_CHARS)] as const;
      await log([job.webhookId, job.eventId, attemptNumber, status, Date.now() - startMs, ...response]);
    }
    if (status < 200 || status > 299) throw new Error(`The attempt ended with ${status}: ${text}`);
  };
}
