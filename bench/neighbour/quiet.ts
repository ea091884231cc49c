// The quiet tenant's process, with its own receiver. It is apart so that making the neighbour's load cannot delay its clock.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import pg from 'pg';
import { Hookwright, type WebhookWithSecret } from '../../dist/client/index.js';
import { nowMs, until } from '../harness/time.ts';
import { memoryMb } from '../harness/usage.ts';
import type { QuietSettings, Samples, Step } from './protocol.ts';

const PUBLISH_EVERY_MS = 100;
/** Not a round number, or every row would come at the same point between two of the relay's looks. */
const OUTBOX_EVERY_MS = 473;
/** With fewer, an event would wait for the one before it even within the bound, and the delays would add up. */
const ORDERING_KEYS = 3;
const MEMORY_EVERY_MS = 10;

const { url, key, tenantId, databaseUrl, pid } = JSON.parse(process.argv[2]!) as QuietSettings;
const noSamples = (): Samples => ({ publish: [], delivery: [], update: [], outbox: [], peakMb: 0 });
let samples = noSamples();
let events = 0;
let rows = 0;
/** What is still to be seen of each event, with the samples to which it belongs. */
const awaited = new Map<string, { step: Step; startMs: number; samples: Samples }>();

function expect(step: Step, name: string): void {
  awaited.set(name, { step, startMs: nowMs(), samples });
}

function see(name: string): void {
  const wait = awaited.get(name);
  wait?.samples[wait.step].push(nowMs() - wait.startMs);
  awaited.delete(name);
}

const receiver = createServer(async (request, response) => {
  const { n } = (await json(request)) as { n: number | string };
  see(`${request.url} ${n}`);
  response.end();
});
await once(receiver.listen(0, '127.0.0.1'), 'listening');

// With no retries, a refusal or a missed update ends this process, which fails the run.
const client = new Hookwright({ url, key, retries: 0 });
function addWebhook(path: string, ordered: boolean): Promise<WebhookWithSecret> {
  const { port } = receiver.address() as AddressInfo;
  return client.createWebhook({ url: `http://127.0.0.1:${port}${path}`, ordered, format: 'RAW' });
}
const { webhook } = await addWebhook('/plain', false);
await addWebhook('/ordered', true);

async function watch(onReady: () => void): Promise<void> {
  // The nested field makes each update need a connection of the pool that lists use.
  const query =
    'subscription ($filter: DeliveryFilter) { deliveryUpdated(filter: $filter) { event { idempotencyKey } } }';
  const filter = { webhookId: webhook.id, status: ['PENDING'] };
  type Data = { deliveryUpdated: { event: { idempotencyKey: string | null } } };
  for await (const { deliveryUpdated } of client.subscribe<Data>(query, { filter }, { onReady })) {
    see(`update ${deliveryUpdated.event.idempotencyKey}`);
  }
}
await new Promise<void>((resolve) => void watch(resolve));

setInterval(async () => {
  const n = ++events;
  expect('publish', `publish ${n}`);
  expect('update', `update ${n}`);
  for (const path of ['/plain', '/ordered']) expect('delivery', `${path} ${n}`);
  await client.publish({ type: 'quiet', payload: { n }, idempotencyKey: `${n}`, orderingKey: `${n % ORDERING_KEYS}` });
  see(`publish ${n}`);
}, PUBLISH_EVERY_MS);

const database = new pg.Pool({ connectionString: databaseUrl, max: 1 });
setInterval(async () => {
  const n = `row ${++rows}`;
  expect('outbox', `/plain ${n}`);
  await database.query(`select hookwright.publish('quiet', $1, $2)`, [JSON.stringify({ n }), tenantId]);
}, OUTBOX_EVERY_MS);

setInterval(() => (samples.peakMb = Math.max(samples.peakMb, memoryMb(pid))), MEMORY_EVERY_MS);

// Answers with the samples of all that was begun since the last question, once the last of it has been seen.
process.on('message', async () => {
  const taken = samples;
  samples = noSamples();
  await until("the quiet tenant's events", () => [...awaited.values()].every((wait) => wait.samples !== taken));
  process.send!(taken);
});
process.on('disconnect', () => process.exit());
console.log('Publishing');
