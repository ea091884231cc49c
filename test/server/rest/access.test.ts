import { beforeAll, expect, test } from '@jest/globals';
import { ROUTES } from '../../../src/server/rest/routes.ts';
import { addStrictType, CONFIG, dump, makeWorld, type World } from '../../resolvers/world.ts';
import { Api } from '../../support/api.ts';
import { useService } from '../../support/service.ts';
import { send } from './support.ts';

const service = useService(CONFIG);

const [PUBLISH, READ, WRITE] = ['EVENTS_PUBLISH', 'WEBHOOKS_READ', 'WEBHOOKS_WRITE'];
const OK = expect.stringMatching(/^20[02]$/);

/** For each route, the scope that it needs and a request about the world's things. They may run in this order. */
const RULES: Record<string, [scope: string, request: (world: World) => [route: string, body?: unknown]]> = {
  publish: [PUBLISH, (w) => [`POST /v1/events?type=a&tenantId=${w.tenantId}`, {}]],
  publishBatch: [PUBLISH, (w) => ['POST /v1/events/batch', { type: 'a', payload: 1, tenantId: w.tenantId }]],
  eventFeed: [READ, (w) => [`GET /v1/events/feed?tenantId=${w.tenantId}`]],
  webhooks: [READ, (w) => [`GET /v1/webhooks?tenantId=${w.tenantId}`]],
  deliveries: [READ, (w) => [`GET /v1/deliveries?webhookId=${w.webhookId}`]],
  createPortalLink: [READ, (w) => ['POST /v1/portal-links', { tenantId: w.tenantId, readOnly: true }]],
  upsertWebhook: [WRITE, (w) => ['PUT /v1/webhooks', { tenantId: w.tenantId, uid: 'u', url: w.url }]],
  enable: [WRITE, (w) => [`POST /v1/webhooks/${w.webhookId}/enable`]],
  rotateSecret: [WRITE, (w) => [`POST /v1/webhooks/${w.webhookId}/rotate-secret`]],
  rotatePollToken: [WRITE, (w) => [`POST /v1/webhooks/${w.pollId}/poll-token`]],
  sendTest: [WRITE, (w) => [`POST /v1/webhooks/${w.webhookId}/test`]],
  retry: [WRITE, (w) => [`POST /v1/deliveries/${w.failedId}/retry`]],
  retryFailed: [WRITE, (w) => [`POST /v1/webhooks/${w.webhookId}/retry-failed`]],
  deleteWebhook: [WRITE, (w) => [`DELETE /v1/webhooks/${w.webhookId}`]],
};

async function eachRoute<Result>(api: Api, world: World, pick: (answer: Awaited<ReturnType<typeof send>>) => Result) {
  const results: Record<string, Result> = {};
  for (const [name, [, request]] of Object.entries(RULES)) {
    const [route, body] = request(world);
    results[name] = pick(await send(api, route, { body }));
  }
  return results;
}

function expected(outcome: (scope: string, name: string) => unknown) {
  return Object.fromEntries(Object.entries(RULES).map(([name, [scope]]) => [name, outcome(scope, name)]));
}

async function portalLink(tenantId: string, readOnly: boolean) {
  const { json } = await send(service.api, 'POST /v1/portal-links', { body: { tenantId, readOnly } });
  return new Api(service.url, json.token);
}

let other: World;
beforeAll(async () => {
  await addStrictType(service.api);
  other = await makeWorld(service, 'other');
});

test('every route has a rule', () => {
  expect(Object.keys(RULES).sort()).toEqual(['publish', 'publishBatch', ...ROUTES.map(({ field }) => field)].sort());
});

test('no route answers without a working key', async () => {
  const revoked = await service.api.withKey({ scopes: ['ADMIN'] });
  await service.api.mutate('revokeApiKey', { id: revoked.keyId });
  for (const api of [new Api(service.url, ''), new Api(service.url, 'unknown'), revoked]) {
    expect(await eachRoute(api, other, ({ status }) => status)).toEqual(expected(() => 401));
  }
});

test.each([
  ['ADMIN', false, [PUBLISH, READ, WRITE]],
  ...[false, true].flatMap((isConfined): [string, boolean, string[]][] => [
    [PUBLISH, isConfined, [PUBLISH]],
    [READ, isConfined, [READ]],
    [WRITE, isConfined, [READ, WRITE]],
  ]),
])('a key with %s (confined: %s) can use the routes for %j alone', async (scope, isConfined, allowed) => {
  const world = await makeWorld(service, `${scope}-${isConfined}`);
  const api = await service.api.withKey({ scopes: [scope], ...(isConfined && { tenantId: world.tenantId }) });
  expect(await eachRoute(api, world, ({ status }) => String(status))).toEqual(
    expected((needed) => (allowed.includes(needed) ? OK : '403')),
  );
});

test.each([true, false])('a portal link (read-only: %s) neither publishes nor makes links', async (readOnly) => {
  const world = await makeWorld(service, `portal-${readOnly}`);
  const allowed = readOnly ? [READ] : [READ, WRITE];
  expect(await eachRoute(await portalLink(world.tenantId, readOnly), world, ({ status }) => String(status))).toEqual(
    expected((needed, name) => (allowed.includes(needed) && name !== 'createPortalLink' ? OK : '403')),
  );
});

test("a confined key neither sees nor changes another tenant's things", async () => {
  const api = await service.api.withKey({ scopes: [PUBLISH, WRITE], tenantId: 'stranger' });
  const rows = async () =>
    Object.values(await dump(service.deps, ['webhook', 'event', 'delivery', 'api_key'])).flatMap((table) =>
      table.filter((row) => row.includes(',other,')),
    );
  const before = await rows();
  expect(before).not.toEqual([]);
  expect(await eachRoute(api, other, ({ code, json }) => code ?? json.nodes)).toEqual({
    ...expected(() => 'NOT_FOUND'),
    ...{ eventFeed: [], webhooks: [], deliveries: [] },
    ...{ publish: 'FORBIDDEN', publishBatch: 'FORBIDDEN', createPortalLink: 'FORBIDDEN', upsertWebhook: 'FORBIDDEN' },
  });
  const headers = { 'ce-specversion': '1.0', 'ce-id': '1', 'ce-source': '/s', 'ce-type': 'a', 'ce-tenantid': 'other' };
  expect((await send(api, 'POST /v1/events', { headers, body: {} })).code).toBe('FORBIDDEN');
  expect(await rows()).toEqual(before);
});

test('a key that only reads sees the secrets in a URL masked', async () => {
  await service.api.createWebhook({ tenantId: 'masked', url: `${service.receiver.origin}/hooks?sig=abcdef123` });
  const api = await service.api.withKey({ scopes: [READ], tenantId: 'masked' });
  expect((await send(api, 'GET /v1/webhooks')).json.nodes[0].url).toBe(`${service.receiver.origin}/hooks?sig=****`);
});
