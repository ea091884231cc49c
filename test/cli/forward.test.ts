import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { freePort } from '../support/ports.ts';
import { runCli } from '../support/process.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { jsonLines, useScratch } from './support.ts';

const { start } = useScratch();
const service = useService();

const envOf = ({ token } = service.api) => ({ HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: token });
const statusOf = async ({ stderr }) => (await service.api.webhook(/whk_\w+/.exec(stderr)[0], 'status')).status;

test("forwards with a tenant's key, in order, waits for a server that is down, and deletes its webhook", async () => {
  const key = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'laptop' });
  const port = await freePort();
  const args = ['listen', '--forward-to', `http://localhost:${port}/hooks`, '--events', 'order.*', '--json'];
  const run = await start(args, 'Forwarding', { env: envOf(key) });
  const ids = await service.api.publishMany('laptop', [{}, { type: 'other' }, {}, {}]);
  await until(() => run.stdout.includes('"willRetry":true'));

  const verifier = new Webhook(/whsec_[^,]+/.exec(run.stderr)[0]);
  const [seen, statuses] = [[], [503, 200, 500, 200]];
  const server = createServer(async (request, response) => {
    seen.push(verifier.verify(await text(request), request.headers as Record<string, string>));
    response.writeHead(statuses.shift()).end();
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  await until(() => jsonLines(run.stdout).length === 5).finally(() => server.close().closeAllConnections());
  expect(seen.map((body) => body.event_id)).toEqual([ids[0], ids[0], ids[2], ids[3]]);
  expect(jsonLines(run.stdout).map(({ status }) => status)).toEqual([0, 503, 200, 500, 200]);
  expect(await run.stop('SIGINT')).toBe(0);
  expect(await statusOf(run)).toBe('DELETED');
});

test.each([
  { format: 'RAW', signer: 'github' },
  { envelope: { id: 'id', timestamp: null } },
  { transform: '{"text": event.type}' },
])('sends what the service sends to a webhook with %j', async (settings) => {
  const real = await service.hook(200, settings);
  const local = service.receiver.endpoint();
  const args = ['listen', '--forward-to', local.url, '--like', real.id, '--secret', real.secret];
  const run = await start(args, 'Forwarding', { env: envOf() });
  await service.api.publish(real.tenantId, { payload: ' {"n": 12345678901234567890}\n', messageId: 'mine' });
  const [[sent], [forwarded]] = await Promise.all([real.received(1), local.received(1)]);
  expect(forwarded.body).toBe(sent.body);
  expect(Object.keys(forwarded.headers)).toEqual(Object.keys(sent.headers));
  for (const name of ['webhook-id', 'webhook-event-type', 'content-type', 'x-hub-signature-256']) {
    expect(forwarded.headers[name]).toBe(sent.headers[name]);
  }
  expect(new Webhook(real.secret).verify(forwarded.body, forwarded.headers)).toBeDefined();
  expect(await run.stop()).toBe(0);
});

test('forwards in batches for a webhook that takes them', async () => {
  const real = await service.hook(200, { format: 'BATCH', batchSize: 2 });
  const local = service.receiver.endpoint();
  const run = await start(['listen', '--forward-to', local.url, '--like', real.id], 'Forwarding', { env: envOf() });
  const ids = await service.api.publishMany(real.tenantId, 3);
  const batches = (await local.received(2)).map(({ body }) => JSON.parse(body).map((one) => one.event_id));
  expect(batches).toEqual([ids.slice(0, 2), ids.slice(2)]);
  expect(await run.stop()).toBe(0);
});

test('stops at once during a request, and fails if its webhook is disabled', async () => {
  const local = service.receiver.endpoint(() => {});
  const listen = (tenant: string) =>
    start(['listen', '--forward-to', local.url, '--tenant', tenant], 'Forwarding', { env: envOf() });
  const [hanging, disabled] = await Promise.all([listen('hanging'), listen('disabled')]);
  await service.api.publish('hanging');
  await local.received(1);
  await service.api.mutate('disable', { webhookId: /whk_\w+/.exec(disabled.stderr)[0] });
  expect([await hanging.stop('SIGINT'), await disabled.exited]).toEqual([0, 1]);
  expect(disabled.stderr).toContain('The webhook is disabled');
  expect([await statusOf(hanging), await statusOf(disabled)]).toEqual(['DELETED', 'DELETED']);
});

test('refuses a URL that is not HTTP before it makes anything', async () => {
  const run = await runCli(['listen', '--forward-to', 'ftp://localhost/hooks'], { env: envOf() });
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('--forward-to: ') });
});
