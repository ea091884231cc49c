import { randomBytes } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { createDatabase, query } from '../support/database.ts';
import { startProcess } from '../support/process.ts';
import { startReceiver, type Endpoint, type Receiver } from '../support/receiver.ts';
import { spansAt } from './collector.ts';

jest.setTimeout(120_000);

type Process = Awaited<ReturnType<typeof startProcess>>;

let database: Awaited<ReturnType<typeof createDatabase>>;
let receiver: Receiver;
const processes: Process[] = [];

beforeAll(async () => void ([database, receiver] = await Promise.all([createDatabase(), startReceiver()])));
afterEach(() => Promise.all(processes.splice(0).map((one) => one.stop())));
afterAll(() => Promise.all([receiver.close(), database.drop()]));

/** Its delay is so long that only a stop exports spans. */
async function start(collector: Pick<Endpoint, 'url'>, env: Record<string, string> = {}, role = 'all') {
  const otel = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '600000',
  };
  const started = await startProcess(database.url, { args: ['--role', role], env: { ...otel, ...env } });
  processes.push(started);
  return started;
}

async function hook({ api }: Process, answer?: Endpoint['answer'], input: object = {}) {
  const endpoint = receiver.endpoint(answer);
  return Object.assign(endpoint, await api.createWebhook({ url: endpoint.url, ...input }));
}

function newParent(flags = '01') {
  const [traceId, spanId] = [randomBytes(16).toString('hex'), randomBytes(8).toString('hex')];
  return { traceId, spanId, traceparent: `00-${traceId}-${spanId}-${flags}` };
}

async function post({ url, api }: Process, path: string, headers: Record<string, string>, body: object) {
  const response = await fetch(url + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${api.token}`, 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  expect(response.ok).toBe(true);
}

function publishWithHeader(service: Process, traceparent: string, input: object) {
  const text = 'mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }';
  const variables = { input: { type: 'a', payload: '{}', ...input } };
  return post(service, '/graphql', { traceparent }, { query: text, variables });
}

/** Stands for the days until the retries are due. */
const makeDue = (webhookId: string) =>
  query(database.url, `update hookwright.due set at = now() where webhook_id = $1 and isfinite(at)`, [webhookId]);

test('every way to publish continues the trace of the publisher', async () => {
  const collector = receiver.endpoint();
  const service = await start(collector, {
    OTEL_SERVICE_NAME: 'hooks',
    OTEL_RESOURCE_ATTRIBUTES: 'region=eu',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=blue',
  });
  const { tenantId, received, requests } = await hook(service);
  const other = newParent().traceparent;
  const cloudEvent = { specversion: '1.0', source: 's', type: 'a', tenantid: tenantId };
  const structured = { 'content-type': 'application/cloudevents+json' };
  const binary = { 'ce-specversion': '1.0', 'ce-source': 's', 'ce-id': '3', 'ce-type': 'a', 'ce-tenantid': tenantId };
  const batch = `mutation { publishBatch(inputs: [{ tenantId: "${tenantId}", type: "a", payload: "1" }]) { duplicate } }`;
  const ways: ((traceparent: string) => Promise<unknown>)[] = [
    (traceparent) => publishWithHeader(service, other, { tenantId, traceparent }),
    (traceparent) => publishWithHeader(service, traceparent, { tenantId }),
    (traceparent) => post(service, '/graphql', { traceparent }, { query: batch }),
    (traceparent) => post(service, `/v1/events?type=a&tenantId=${tenantId}`, { traceparent }, {}),
    (traceparent) =>
      post(service, '/v1/events', { ...structured, traceparent: other }, { ...cloudEvent, id: '1', traceparent }),
    (traceparent) => post(service, '/v1/events', { ...structured, traceparent }, { ...cloudEvent, id: '2' }),
    (traceparent) => post(service, '/v1/events', { ...binary, traceparent: other, 'ce-traceparent': traceparent }, {}),
    (traceparent) =>
      query(database.url, `select hookwright.publish('a', '{}', $1, traceparent => $2)`, [tenantId, traceparent]),
  ];
  const parents = ways.map(() => newParent());
  for (const [index, publish] of ways.entries()) await publish(parents[index]!.traceparent);
  await received(ways.length);
  expect(await service.stop()).toBe(0);

  for (const { traceId, spanId } of parents) {
    const spans = spansAt(collector).filter((span) => span.traceId === traceId);
    const published = spans.find(({ name }) => name === 'publish');
    expect(published).toMatchObject({ parentSpanId: spanId, resource: { 'service.name': 'hooks', region: 'eu' } });
    expect(spans.filter((span) => span !== published)).toMatchObject([
      { name: 'attempt', parentSpanId: published!.spanId },
    ]);
  }
  expect(collector.requests[0]).toMatchObject({
    path: expect.stringMatching(/\/v1\/traces$/),
    headers: { 'x-team': 'blue' },
  });
  expect(requests.flatMap(({ headers }) => Object.keys(headers)).filter((name) => /trace/.test(name))).toEqual([]);
});

test("retries in another process are in the event's trace or link to it, and no span holds a secret", async () => {
  const collector = receiver.endpoint();
  const first = await start(collector);
  const single = receiver.endpoint((_, response) => void response.writeHead(500).end('planted-answer'));
  const { id, tenantId, secret } = await first.api.createWebhook({
    url: `${single.url.replace('//', '//planted-user:planted-password@')}/planted-path?planted-query`,
    headers: [{ name: 'x-key', value: 'planted-header' }],
  });
  const batch = await hook(first, 500, { format: 'BATCH', batchSize: 2 });
  const input = { payload: '"planted-payload"', idempotencyKey: 'planted-key' };
  const eventId = await first.api.publish(tenantId, input);
  await first.api.publish(tenantId, input);
  const batchedIds = await first.api.publishMany(batch.tenantId, [{ payload: input.payload }, {}]);
  await Promise.all([single.received(1), batch.received(1)]);
  await first.stop();

  single.answer = batch.answer = 200;
  const counts = [single.requests.length, batch.requests.length] as const;
  await Promise.all([makeDue(id), makeDue(batch.id)]);
  const second = await start(collector, { HOOKWRIGHT_SEND_TRACEPARENT: 'true' }, 'worker');
  await Promise.all([single.received(counts[0] + 1), batch.received(counts[1] + 1)]);
  await second.stop();

  const spans = spansAt(collector);
  const spansOf = (id: string) => spans.filter(({ attributes }) => attributes['hookwright.event.id'] === id);
  const [published, ...attempts] = spansOf(eventId);
  expect(published).toMatchObject({ name: 'publish', resource: { 'service.name': 'hookwright' } });
  expect(published!.parentSpanId).toBeUndefined();
  const child = { name: 'attempt', traceId: published!.traceId, parentSpanId: published!.spanId };
  expect(attempts).toMatchObject(single.requests.map(() => child));
  expect(attempts[0]).toMatchObject({
    status: { code: 2 },
    attributes: { 'error.type': 'HTTP_STATUS', 'http.response.status_code': 500, 'hookwright.attempt.number': 1 },
  });
  const last = attempts.at(-1)!;
  expect(last).toMatchObject({
    status: { code: 0 },
    attributes: { 'hookwright.webhook.id': id, 'server.address': '127.0.0.1' },
  });
  expect(single.requests.at(-1)!.headers.traceparent).toBe(`00-${last.traceId}-${last.spanId}-01`);

  const links = batchedIds.flatMap(spansOf).map(({ traceId, spanId }) => ({ traceId, spanId }));
  expect(links).toHaveLength(2);
  expect(spans.filter(({ name }) => name === 'attempt batch')).toMatchObject(batch.requests.map(() => ({ links })));

  const exported = collector.requests.map(({ body }) => body).join();
  expect(exported).not.toContain('planted');
  expect(exported).not.toContain(secret.replace('whsec_', ''));
});

test('the protocol is protobuf by default, and the sampler decides what is exported', async () => {
  const collector = receiver.endpoint();
  const service = await start(collector, {
    OTEL_EXPORTER_OTLP_PROTOCOL: '',
    OTEL_TRACES_SAMPLER: 'parentbased_always_off',
  });
  const { tenantId, received } = await hook(service);
  const sampled = await service.api.publish(tenantId, { traceparent: newParent().traceparent });
  const unsampled = await service.api.publish(tenantId, { traceparent: newParent('00').traceparent });
  const root = await service.api.publish(tenantId);
  await received(3);
  await service.stop();
  expect(collector.requests).toMatchObject([{ headers: { 'content-type': 'application/x-protobuf' } }]);
  const { body } = collector.requests[0]!;
  expect([sampled, unsampled, root].map((id) => body.split(id).length - 1)).toEqual([2, 0, 0]);
});

test.each<[string, Endpoint['answer']]>([
  ['hangs', () => {}],
  ['drops every connection', (_, response) => void response.destroy()],
])('a collector that %s holds up neither deliveries nor the stop', async (_, answer) => {
  const collector = receiver.endpoint(answer);
  const service = await start(collector, {
    OTEL_BSP_SCHEDULE_DELAY: '1',
    OTEL_BSP_EXPORT_TIMEOUT: '600000',
    OTEL_EXPORTER_OTLP_TIMEOUT: '600000',
  });
  const { tenantId, received } = await hook(service);
  await service.api.publish(tenantId);
  await collector.received(1);
  await service.api.publishMany(tenantId, 20);
  await received(21);
  expect(await service.stop()).toBe(0);
  expect(service.stdout + service.stderr).toContain('Could not export spans');
});

/** Prints, as the process ends, whether it has loaded the SDK. */
const REPORT_SDK = `import { createRequire } from 'node:module';
  const { cache } = createRequire('/');
  process.on('exit', () => console.log('SDK loaded:', Object.keys(cache).some((path) => /@opentelemetry.(?!api)/.test(path))));`;
const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(REPORT_SDK)}`;

test.each<[Record<string, string>, boolean, string | null]>([
  [{}, true, null],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: '' }, false, null],
  [{ OTEL_SDK_DISABLED: 'TRUE' }, false, null],
  [{ OTEL_TRACES_EXPORTER: 'none' }, false, null],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, false, 'OTEL_EXPORTER_OTLP_PROTOCOL: must be http/protobuf or http/json'],
])('with %j, whether the SDK is loaded and a trace is stored is %j', async (env, isOn, warning) => {
  const collector = receiver.endpoint();
  const service = await start(collector, { ...env, NODE_OPTIONS, HOOKWRIGHT_SEND_TRACEPARENT: 'true' });
  const { tenantId, received } = await hook(service);
  await publishWithHeader(service, newParent().traceparent, { tenantId });
  const [request] = await received(1);
  await service.stop();
  const [event] = await query(database.url, 'select traceparent from hookwright.event where tenant_id = $1', [
    tenantId,
  ]);
  expect(service.stdout).toContain(`SDK loaded: ${isOn}`);
  expect([event.traceparent !== null, 'traceparent' in request!.headers, collector.requests.length > 0]).toEqual([
    isOn,
    isOn,
    isOn,
  ]);
  const warned = /Tracing is off\. ([^.]*)/.exec(service.stdout + service.stderr)?.[1] ?? null;
  expect(warned).toBe(warning);
});
