import { expect, test } from '@jest/globals';
import { Validator } from '@seriousme/openapi-schema-validator';
import { ROUTES } from '../../../src/server/rest/routes.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { CONFIG } from '../../resolvers/world.ts';
import { send } from './support.ts';

const service = useService(CONFIG);

const call = (route: string, body?: unknown) => send(service.api, route, { body });
const description = async () => (await fetch(`${service.url}/v1/openapi.json`)).json();

test('the OpenAPI document is valid, needs no key, and has every route', async () => {
  const document = await description();
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  const ids = Object.values<object>(document.paths).flatMap((path) =>
    Object.values(path).map((one) => one.operationId),
  );
  expect(ids.sort()).toEqual(['poll', 'publish', 'publishBatch', ...ROUTES.map(({ field }) => field)].sort());
});

test('a webhook is made, changed, listed, enabled, tested, given a new secret and deleted', async () => {
  const endpoint = service.receiver.endpoint();
  const body = `{"tenantId":"life","uid":"u","url":"${endpoint.url}","disabled":true,"metadata":{"n": 9007199254740993}}`;
  const made = await call('PUT /v1/webhooks', body);
  expect(made).toMatchObject({ status: 200, json: { outcome: 'CREATED', secret: expect.stringMatching(/^whsec_/) } });
  expect(made.text).toMatch(/"metadata":\{"n": ?9007199254740993\}/);
  const { id } = made.json.webhook;
  expect(Object.keys(made.json.webhook)).toEqual(
    Object.keys((await description()).components.schemas.Webhook.properties),
  );

  const headers = [{ name: 'x-token', value: 'hidden-value' }];
  const changed = await call('PUT /v1/webhooks', { tenantId: 'life', uid: 'u', url: endpoint.url, headers });
  expect(changed.json.webhook).toMatchObject({ id, headers: [{ name: 'x-token', value: '****' }] });
  expect((await call('GET /v1/webhooks?tenantId=life&status=disabled')).json.nodes).toEqual([changed.json.webhook]);

  expect((await call(`POST /v1/webhooks/${id}/enable`)).json).toMatchObject({ id, disabledAt: null });
  expect((await call(`POST /v1/webhooks/${id}/test`, '{"payload":[1.0]}')).json.isSuccessful).toBe(true);
  expect(endpoint.requests[0]!.body).toContain('[1.0]');
  const rotated = await call(`POST /v1/webhooks/${id}/rotate-secret`, { secret: 'the-old-secret', overlap: '0s' });
  expect(rotated.json.secret).toBe('the-old-secret');
  expect((await call(`DELETE /v1/webhooks/${id}`)).json.deletedAt).toEqual(expect.any(String));
});

test('failed deliveries are listed and retried', async () => {
  const hook = await service.hook(400);
  await service.api.publishMany(hook.tenantId, 3);
  const failed = await until(async () => {
    const { nodes } = (await call(`GET /v1/deliveries?webhookId=${hook.id}&status=FAILED&responseStatus=400`)).json;
    return nodes.length === 3 ? nodes : null;
  });
  hook.answer = 200;
  expect((await call(`POST /v1/deliveries/${failed[0].id}/retry`)).json).toMatchObject({ id: failed[0].id, cycle: 2 });
  const since = '2020-01-01T00:00:00Z';
  expect((await call(`POST /v1/webhooks/${hook.id}/retry-failed`, { since })).json).toEqual({ retried: 2 });
  await hook.received(6);
});

test('the feed is read page by page, with payloads as they were written', async () => {
  const payloads = ['{"n": 9007199254740993}', `"${'x'.repeat(400_000)}"`];
  await service.api.publishMany(
    'feed',
    payloads.map((payload) => ({ payload })),
  );
  let after = '';
  for (const payload of payloads) {
    const page = await until(async () => {
      const answer = await call(`GET /v1/events/feed?tenantId=feed&first=1&since=2020-01-01T00:00:00Z${after}`);
      return answer.json.nodes.length > 0 ? answer : null;
    });
    expect(page!.text).toContain(`"payload":${payload}`);
    after = `&after=${page!.json.pageInfo.endCursor}`;
  }
});

test("a destination's options are plain JSON too", async () => {
  const options = { server: '127.0.0.1:1', exchange: 'events', username: 'idle', password: 'unused' };
  const body = { tenantId: 'broker', uid: 'u', disabled: true, destination: { use: 'rabbitmq', options } };
  expect((await call('PUT /v1/webhooks', body)).json).toMatchObject({
    webhook: { destination: { options: { exchange: 'events', password: '****' } } },
  });
});

test('a portal link is made', async () => {
  const { json } = await call('POST /v1/portal-links', { tenantId: 'acme', expiresIn: '5m', readOnly: true });
  expect(json.url).toContain(json.token);
});

test.each([
  ['GET /v1/webhooks?state=x', undefined, 400, /^state: .* Use .*status/],
  ['GET /v1/webhooks?first=0', undefined, 400, /^first: is 0/],
  ['PUT /v1/webhooks', { uid: 'u' }, 400, /^url: is required/],
  ['PUT /v1/webhooks', { url: 'https://a.example', uids: 'u' }, 400, /Did you mean "uid"/],
  ['PUT /v1/webhooks', { url: 'https://a.example', headers: [{ name: 1 }] }, 400, /^headers\[0\]\.name: /],
  ['PUT /v1/webhooks', [], 400, /not a JSON object/],
  ['PUT /v1/webhooks', '{"url":', 400, /not JSON/],
  ['POST /v1/webhooks/x/rotate-secret?overlap=0s', undefined, 400, /^overlap: .* none in the URL/],
  ['POST /v1/webhooks/x/rotate-secret', { overlap: 5 }, 400, /^overlap: /],
  ['POST /v1/webhooks/%00/enable', undefined, 400, /^webhookId: holds a NUL/],
  ['POST /v1/webhooks/x/enable', undefined, 404, /no webhook with that id/],
  ['POST /v1/webhooks', {}, 404, /no POST route .*openapi\.json/],
])('%s with %j is told the cause', async (route, body, status, cause) => {
  expect(await call(route, body)).toMatchObject({ status, message: expect.stringMatching(cause) });
});

test('a webhook is shown with its envelope, whose `id` makes it no record of its own', async () => {
  const body = { tenantId: 'enveloped', uid: 'a', url: 'http://127.0.0.1:1/', envelope: { id: 'id' } };
  const { json } = await send(service.api, 'PUT /v1/webhooks', { body });
  expect(json.webhook.envelope).toEqual({ id: 'id', type: 'type', timestamp: 'timestamp', data: 'data' });
});
