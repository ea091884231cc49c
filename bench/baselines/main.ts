// A baseline's process: a Fastify route in front of a job queue, and the queue's workers.
import { createSecretKey, randomUUID } from 'node:crypto';
import { fastify } from 'fastify';
import { nowMs } from '../harness/time.ts';
import type { NewEvent, NewWebhook } from '../senders/sender.ts';
import { deliverTo, type Endpoint } from './deliver.ts';
import { openLog } from './log.ts';
import type { BaselineSettings, Job, Queue } from './queue.ts';

const settings = JSON.parse(process.argv[2]!) as BaselineSettings;
const { open } = (await import(`./${settings.queue}.ts`)) as { open(settings: BaselineSettings): Promise<Queue> };
const queue = await open(settings);

// Webhooks are kept in memory, so that neither publishing nor sending has to look one up.
const endpoints: Endpoint[] = [];
const webhookIdsByTenant = new Map<string, number[]>();
const deliver = deliverTo(endpoints, await openLog(settings));

function route({ tenantId, type, payload }: NewEvent): { id: string; jobs: Job[] } {
  const id = `evt_${randomUUID()}`;
  const body = `{"event_id":"${id}","type":${JSON.stringify(type)},"timestamp":"${new Date().toISOString()}","data":${payload}}`;
  return { id, jobs: webhookIdsByTenant.get(tenantId)!.map((webhookId) => ({ webhookId, eventId: id, body })) };
}

const app = fastify({ bodyLimit: 16 * 1024 * 1024 });

app.post<{ Body: NewWebhook }>('/webhooks', async ({ body: { tenantId, url, secret } }) => {
  const { origin, pathname: path } = new URL(url);
  const id = endpoints.push({ origin, path, key: createSecretKey(secret.slice('whsec_'.length), 'base64') }) - 1;
  webhookIdsByTenant.set(tenantId, [...(webhookIdsByTenant.get(tenantId) ?? []), id]);
  return { id };
});

app.post<{ Body: NewEvent }>('/publish', async ({ body }) => {
  const { id, jobs } = route(body);
  await (jobs.length === 1 ? queue.add(jobs[0]!) : queue.addAll(jobs));
  return { id };
});

app.post<{ Body: NewEvent[] }>('/publish-batch', async ({ body }) => {
  const events = body.map(route);
  await queue.addAll(events.flatMap(({ jobs }) => jobs));
  return events.map(({ id }) => ({ id }));
});

// The time that the workers take to start is not held against them.
app.post('/resume', () => queue.work(deliver).then(nowMs));

process.on('disconnect', () => process.exit());
console.log(`Listening at ${await app.listen({ host: '127.0.0.1', port: 0 })}`);
