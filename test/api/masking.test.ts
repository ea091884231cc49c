import { beforeAll, describe, expect, test } from '@jest/globals';
import { createLink } from '../features/portal/support.ts';
import { auditLog } from '../features/tenants/support.ts';
import { documentOf, OPERATIONS } from '../resolvers/documents.ts';
import { argsOf, RULES } from '../resolvers/rules.ts';
import { addStrictType, CONFIG, makeWorld, type World } from '../resolvers/world.ts';
import { Api } from '../support/api.ts';
import type { Answer } from '../support/receiver.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';

const TOKENS = { user: 'uK7fQ2xLp9', path: 'pR4mZ8vTw3', query: 'qB6nY1cHs5', moved: 'mD3jW9gXe7' };
const tenantId = 'acme';
const service = useService(CONFIG);
let world: World;
let masked: string;
/** An update that changes nothing is not announced. */
let changeCount = 0;

const withTokens = (url: string) => `${url.replace('//', `//${TOKENS.user}:x@`)}/${TOKENS.path}?sig=${TOKENS.query}`;
const withMasks = (url: string) => `${url.replace('//', '//****:****@')}/****?sig=****`;
const foundIn = (text: string) => Object.entries(TOKENS).flatMap(([name, token]) => (text.includes(token) ? name : []));

/** Repeats the URL's tokens, and points to a URL with another. */
const redirect: Answer = ({ path }, response) => {
  const headers = { location: `${path}&next=${TOKENS.moved}`, 'x-path': path };
  response.writeHead(302, headers).end(`Cannot POST ${encodeURIComponent(path)} as ${TOKENS.user}`);
};

/** Makes the rows what 0.1.0 would have stored, which masked nothing of a URL but its password. */
async function storeUnmasked(webhookId: string) {
  const { db } = service.deps;
  const { url } = await service.api.webhook(webhookId, 'url');
  const path = `/0/${TOKENS.path}?sig=${TOKENS.query}`;
  const location = `${path}&next=${TOKENS.moved}`;
  await db.query(
    `update attempt set response_headers = $2, response_body = $3, error = $4, reason = $5
     where webhook_id = $1 and cycle = 1`,
    [
      webhookId,
      JSON.stringify({ location, 'x-path': path }),
      `{"path":"${path.replaceAll('/', '\\/')}","user":"${TOKENS.user}"}`,
      `The receiver answered 302 Found, pointing to ${location}; redirects are not followed`,
      `Gave up (moved to ${location})`,
    ],
  );
  const message = `A module said that ${url} is gone.`;
  await db.query('update notice set message = $2 where webhook_id = $1', [webhookId, message]);
  await db.query('update webhook set disabled_reason = $2 where id = $1', [webhookId, message]);
  await db.query(`update event set payload = $1 where type like 'hookwright.%'`, [JSON.stringify({ url, message })]);
  await db.query(`update audit_entry set details = $2 where subject_id = $1 and action = 'createWebhook'`, [
    webhookId,
    JSON.stringify({ url }),
  ]);
}

/** All that a key is given by every query and export, and by a subscription. */
async function readAll(api: Api) {
  const texts: Record<string, string> = {};
  for (const [name, [need]] of Object.entries(RULES)) {
    if (need !== 'read' || OPERATIONS[name]!.kind !== 'query') continue;
    const args = argsOf(name, world);
    const document = documentOf(name, args, (field) => !/^Policy\.(written|definition|problems)$/.test(field));
    texts[name] = JSON.stringify(await api.call(document, args));
  }
  for (const log of ['events', 'deliveries', 'attempts']) {
    const response = await fetch(`${api.url}/export/${log}`, { headers: { authorization: `Bearer ${api.token}` } });
    texts[`export of ${log}`] = await response.text();
  }
  const watch = await api.subscribe('subscription { webhookUpdated { url disabledReason } }');
  await service.api.updateWebhook(world.webhookId, { description: `Change ${++changeCount}` });
  texts.webhookUpdated = JSON.stringify(await until(() => watch.updates[0]));
  await watch.close();
  return texts;
}

const key = (scope: string, confinedTo?: string) => service.api.withKey({ scopes: [scope], tenantId: confinedTo });
const link = async (readOnly: boolean) =>
  new Api(service.url, (await createLink(service.api, tenantId, { readOnly })).token);

beforeAll(async () => {
  const { api } = service;
  await addStrictType(api);
  const others = await makeWorld(service, tenantId);
  const listener = await service.hook(200, { tenantId, subscribedEvents: ['hookwright.*'] });
  const endpoint = service.receiver.endpoint(redirect);
  masked = withMasks(endpoint.url);
  const { id } = await api.createWebhook({ tenantId, url: withTokens(endpoint.url), subscribedEvents: ['planted'] });
  await api.mutate('sendTest', { webhookId: id }, 'error');
  const eventId = await api.publish(tenantId, { type: 'planted' });
  await until(() => listener.requests.some(({ body }) => body.includes(id)));
  const [delivery] = await api.deliveries({ webhookId: id });
  await api.mutate('cancelDelivery', { deliveryId: delivery.id });
  await service.deps.db.query('delete from attempt where delivery_id = $1 and is_halt', [delivery.id]);
  world = { ...others, webhookId: id, eventId, failedId: delivery.id };
});

describe.each([
  ['as they are stored today', async () => {}],
  ['as 0.1.0 stored them', () => storeUnmasked(world.webhookId)],
])('the tokens of a URL, in rows %s', (_, prepare) => {
  beforeAll(prepare);

  test.each([
    ['a key that only reads', () => key('WEBHOOKS_READ')],
    ['a confined key that only reads', () => key('WEBHOOKS_READ', tenantId)],
    ['a read-only portal link', () => link(true)],
  ])('are nowhere shown to %s', async (_, makeKey) => {
    const texts = await readAll(await makeKey());
    const leaks = Object.entries(texts).flatMap(([place, text]) => foundIn(text).map((name) => `${name} in ${place}`));
    expect(leaks).toEqual([]);
    for (const place of ['webhook', 'attempts', 'events', 'webhookUpdated', 'export of deliveries']) {
      expect(texts[place]).toContain(masked);
    }
    expect(texts.whyNot).toContain('pointing to');
  });

  test.each([
    ['an admin key', async () => service.api],
    ['a key that writes', () => key('WEBHOOKS_WRITE')],
    ['a confined key that writes', () => key('WEBHOOKS_WRITE', tenantId)],
    ['a portal link', () => link(false)],
  ])('are shown to %s, which may reveal the signing secret', async (_, makeKey) => {
    const texts = await readAll(await makeKey());
    for (const place of ['webhook', 'attempts', 'webhookUpdated', 'export of attempts']) {
      expect(foundIn(texts[place]!)).toEqual(expect.arrayContaining(['user', 'path', 'query']));
    }
  });

  test('are not in the audit log', async () => {
    const text = JSON.stringify(await auditLog(service.api, { subjectId: world.webhookId }));
    expect(text).toContain(masked);
    expect(foundIn(text)).toEqual([]);
  });
});

test('a masked URL that is saved back keeps the real one, and an edited one is refused', async () => {
  const { api } = service;
  const endpoint = service.receiver.endpoint();
  const { id } = await api.createWebhook({ url: withTokens(endpoint.url) });
  const { url } = await (await key('WEBHOOKS_READ')).webhook(id, 'url');
  await api.updateWebhook(id, { url });

  const refusal = { code: 'BAD_USER_INPUT', message: expect.stringMatching(/^url: has \*{4}/) };
  const edits = [`${url}&more=1`, `${endpoint.url}/****`, `${endpoint.url}?a=****b`, url.replace(':****', ':new')];
  for (const edited of [...edits, endpoint.url.replace('//', '//****:new@')]) {
    await expect(api.updateWebhook(id, { url: edited })).rejects.toMatchObject(refusal);
    await expect(api.createWebhook({ url: edited })).rejects.toMatchObject(refusal);
  }

  await api.mutate('sendTest', { webhookId: id }, 'error');
  expect(endpoint.requests).toMatchObject([
    {
      path: expect.stringContaining(`/${TOKENS.path}?sig=${TOKENS.query}`),
      headers: { authorization: `Basic ${btoa(`${TOKENS.user}:x`)}` },
    },
  ]);
});
