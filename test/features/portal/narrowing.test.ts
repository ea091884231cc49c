import { beforeAll, describe, expect, test } from '@jest/globals';
import { PORTAL_ACTIONS, type PortalAction } from '../../../src/base/portal.ts';
import { argsOf, RULES } from '../../resolvers/rules.ts';
import { addStrictType, CONFIG, makeWorld, type World } from '../../resolvers/world.ts';
import { documentOf } from '../../resolvers/documents.ts';
import { Api } from '../../support/api.ts';
import { useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';
import { createLink } from './support.ts';

const service = useService({ ...CONFIG, portal: { hide: ['NOTICES'] } });
let world: World;
beforeAll(async () => {
  await addStrictType(service.api);
  world = await makeWorld(service, 'narrow');
});

const open = async (options = {}, tenantId = world.tenantId) =>
  new Api(service.url, (await createLink(service.api, tenantId, options)).token);
const refused = (code: string, message: string) => ({ code, message: expect.stringContaining(message) });
const call = (api: Api, name: string) => {
  const args = argsOf(name, world);
  return api.call(
    documentOf(
      name,
      args,
      (field) => /\.(id|nodes|webhook|name|total|attempts|reason)$/.test(field) && !/^Delivery\.attempts/.test(field),
    ),
    args,
  );
};
const http = (api: Api, path: string, method = 'GET', body?: object) =>
  fetch(service.url + path, {
    method,
    headers: { authorization: `Bearer ${api.token}`, ...(body && { 'content-type': 'application/json' }) },
    body: JSON.stringify(body),
  });

describe('a hidden section', () => {
  test.each([
    ['OVERVIEW', ['stats']],
    ['DELIVERIES', ['delivery', 'deliveries', 'attempts', 'recovery', 'recoveries', 'recoveryPreview', 'whyNot']],
    ['DELIVERIES', ['unfinishedDeliveryCount']],
    ['EVENTS', ['event', 'events', 'eventFeed', 'whyNot']],
    ['EVENT_TYPES', ['eventType', 'eventTypes']],
  ])('%s is refused, and open to another link', async (section, queries) => {
    const [narrow, whole] = [await open({ hide: [section] }), await open()];
    for (const name of queries) {
      await expect(call(narrow, name)).rejects.toMatchObject(refused('FORBIDDEN', `does not show ${section}`));
      await call(whole, name);
    }
  });

  test('is not reached through another type, /v1, an export or a subscription', async () => {
    const link = await open({ hide: ['DELIVERIES'] });
    const refusal = refused('FORBIDDEN', 'DELIVERIES');
    for (const list of ['webhooks', 'events']) {
      await expect(link.call(`{ ${list} { nodes { deliveries { nodes { id } } } } }`)).rejects.toMatchObject(refusal);
    }
    await expect(call(link, 'retry')).rejects.toMatchObject(refusal);
    await expect(call(link, 'recover')).rejects.toMatchObject(refusal);
    for (const field of ['deliveryUpdated', 'recoveryUpdated']) {
      const subscription = await link.subscribe(`subscription { ${field} { id } }`);
      await eventually(() => expect(subscription.error).toMatchObject(refusal));
      await subscription.close();
    }
    const paths = [
      '/v1/deliveries',
      '/export/deliveries',
      '/export/attempts',
      '/export/events',
      '/v1/events/feed',
      '/v1/webhooks',
    ];
    const statuses = (api: Api) => Promise.all(paths.map(async (path) => (await http(api, path)).status));
    expect(await statuses(link)).toEqual([403, 403, 403, 200, 200, 200]);
    expect(await statuses(await open({ hide: ['EVENTS'] }))).toEqual([200, 200, 200, 403, 403, 200]);
  });

  test('is not reached with a poll token, which needs a section that shows payloads', async () => {
    const rotate = async (hide: string[]) =>
      (await http(await open({ hide }), `/v1/webhooks/${world.pollId}/poll-token`, 'POST')).status;
    expect(await rotate(['EVENTS', 'DELIVERIES'])).toBe(403);
    expect([await rotate(['EVENTS']), await rotate(['DELIVERIES'])]).toEqual([200, 200]);
  });

  test('in the settings holds for every link, and for no API key', async () => {
    await expect(call(await open(), 'notices')).rejects.toMatchObject(refused('FORBIDDEN', 'NOTICES'));
    const key = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: world.tenantId });
    await call(key, 'notices');
    expect(await key.call('{ portalAccess { id } }')).toBeNull();
  });
});

describe('allow', () => {
  const WRITES = Object.keys(RULES).filter((name) => RULES[name]![0] === 'write');

  async function opened(action: PortalAction) {
    // In a tenant with nothing in it, so that a call that is let through changes nothing.
    const link = await open({ allow: [action] }, 'empty');
    const names = [];
    for (const name of WRITES) {
      const args = argsOf(name, world);
      const { errors } = await link.request(
        documentOf(name, args, () => true),
        args,
      );
      if (!errors?.[0].message.includes('does not allow')) names.push(name);
    }
    return names.sort();
  }

  test('each action opens its own mutations, and no mutation is open without one', async () => {
    const entries = await Promise.all(PORTAL_ACTIONS.map(async (action) => [action, await opened(action)]));
    expect(Object.fromEntries(entries)).toEqual({
      CREATE: ['createWebhook'],
      EDIT: ['disable', 'enable', 'updateWebhook'],
      DELETE: ['deleteWebhook'],
      MANAGE_SECRETS: ['revealSecret', 'rotatePollToken', 'rotateSecret'],
      SEND_TEST: ['sendTest'],
      RESEND: ['attemptNow', 'cancelDelivery', 'cancelRecovery', 'recover', 'replay', 'retry', 'retryFailed'],
    });
  });

  test('is given and enforced through /v1', async () => {
    const made = await http(service.api, '/v1/portal-links', 'POST', {
      tenantId: world.tenantId,
      allow: ['SEND_TEST'],
      hide: ['EVENTS'],
    });
    const link = new Api(service.url, ((await made.json()) as { token: string }).token);
    expect(await link.call('{ portalAccess { hidden allowed } }')).toEqual({
      hidden: ['EVENTS', 'NOTICES'],
      allowed: ['SEND_TEST'],
    });
    expect((await http(link, `/v1/webhooks/${world.webhookId}`, 'DELETE')).status).toBe(403);
    expect((await http(link, `/v1/webhooks/${world.webhookId}/test`, 'POST')).status).toBe(200);
  });

  test('with no action makes a read-only link, and contradictions are refused', async () => {
    expect(await (await open({ allow: [] })).call('{ me { scopes } }')).toEqual({ scopes: ['WEBHOOKS_READ'] });
    await expect(open({ allow: ['EDIT'], readOnly: true })).rejects.toMatchObject(
      refused('BAD_USER_INPUT', 'allow: names'),
    );
    await expect(open({ allow: ['RESEND'], hide: ['DELIVERIES'] })).rejects.toMatchObject(
      refused('BAD_USER_INPUT', 'allow: has RESEND'),
    );
  });
});

test("the operator lists and ends a tenant's links, and nothing else of it or of others", async () => {
  const listed = async () => (await service.api.call('{ portalLinks(tenantId: "ended") { nodes { allowed } } }')).nodes;
  await open({ expiresIn: '1s' }, 'ended');
  const [reader, editor] = [await open({ readOnly: true }, 'ended'), await open({ allow: ['EDIT'] }, 'ended')];
  const spared = [await open(), await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: 'ended' })];
  await service.advance('2s');
  expect(await listed()).toEqual([{ allowed: ['EDIT'] }, { allowed: [] }]);
  const subscription = await editor.subscribe('subscription { webhookUpdated { id } }');

  expect(await service.api.call('mutation { revokePortalLinks(tenantId: "ended") }')).toBe(2);
  expect(await listed()).toEqual([]);
  await expect(reader.call('{ me { id } }')).rejects.toMatchObject(refused('UNAUTHENTICATED', 'revoked'));
  await eventually(() => expect(subscription.error?.code).toBe('UNAUTHENTICATED'));
  await subscription.close();
  for (const api of spared) await api.call('{ me { id } }');
});
