import { expect, test } from '@jest/globals';
import { Api } from '../../support/api.ts';
import { useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';
import { createLink } from './support.ts';

const service = useService({ publicUrl: 'https://hooks.example.com/service/' });
const HOUR_MS = 3_600_000;

async function open(maker: Api, tenantId: string, options = {}) {
  const link = await createLink(maker, tenantId, options);
  return Object.assign(new Api(service.url, link.token), { link });
}
const me = (api: Api) => api.call('{ me { name scopes tenantId } }');
const refused = (code: string, message = '') => ({ code, message: expect.stringContaining(message) });

test('a link holds its token in the fragment and works for an hour', async () => {
  const portal = await open(service.api, 'new-customer');
  expect(portal.link.url).toBe(`https://hooks.example.com/service/portal#token=${portal.token}`);
  await service.advance('59m');
  expect(await me(portal)).toEqual({ name: 'Portal link', scopes: ['WEBHOOKS_WRITE'], tenantId: 'new-customer' });
  await service.advance('1m');
  await expect(me(portal)).rejects.toMatchObject(refused('UNAUTHENTICATED', 'expired'));
});

test('a link reaches its own tenant and nothing else', async () => {
  const [own, other] = [await service.hook(), await service.hook()];
  const portal = await open(service.api, own.tenantId);
  expect(await portal.call('{ webhooks { nodes { id } } }')).toEqual({ nodes: [{ id: own.id }] });
  expect(await portal.webhook(other.id)).toBeNull();
  await expect(portal.mutate('disable', { webhookId: other.id })).rejects.toMatchObject(refused('NOT_FOUND'));
  await expect(portal.publish(own.tenantId)).rejects.toMatchObject(refused('FORBIDDEN'));
  await expect(portal.call('{ settings { isPaused } }')).rejects.toMatchObject(refused('FORBIDDEN'));
  expect(await portal.mutate('disable', { webhookId: own.id }, 'disabledBy')).toEqual({ disabledBy: 'TENANT' });
});

test('a read-only link changes nothing and reveals no secret', async () => {
  const hook = await service.hook();
  const portal = await open(service.api, hook.tenantId, { readOnly: true });
  expect(await portal.webhook(hook.id, 'status')).toEqual({ status: 'ACTIVE' });
  for (const name of ['disable', 'revealSecret']) {
    await expect(portal.mutate(name, { webhookId: hook.id }, '__typename')).rejects.toMatchObject(refused('FORBIDDEN'));
  }
});

test('a link cannot make another', async () => {
  const portal = await open(service.api, 'acme');
  await expect(createLink(portal, 'acme', { readOnly: true })).rejects.toMatchObject(refused('FORBIDDEN', 'another'));
});

test('a link has no more than its maker in scope, tenant or time', async () => {
  const { tenantId } = await service.hook();
  const publisher = await service.api.withKey({ scopes: ['EVENTS_PUBLISH'] });
  await expect(createLink(publisher, tenantId, { readOnly: true })).rejects.toMatchObject(refused('FORBIDDEN'));

  const reader = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
  await expect(createLink(reader, tenantId)).rejects.toMatchObject(refused('FORBIDDEN', 'readOnly: true'));
  await expect(createLink(reader, 'unknown', { readOnly: true })).rejects.toMatchObject(refused('NOT_FOUND'));
  expect(await me(await open(reader, tenantId, { readOnly: true }))).toMatchObject({ scopes: ['WEBHOOKS_READ'] });

  const expiresAt = new Date(service.now().getTime() + HOUR_MS).toISOString();
  const confined = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId, expiresAt });
  await expect(createLink(confined, 'acme')).rejects.toMatchObject(refused('FORBIDDEN'));
  expect(await createLink(confined, tenantId, { expiresIn: '7d' })).toMatchObject({ expiresAt });
});

test("neither a link nor a key can be confined to the operator's tenant", async () => {
  const tenantId = '_operator';
  const refusal = refused('BAD_USER_INPUT', 'tenantId');
  await expect(createLink(service.api, tenantId)).rejects.toMatchObject(refusal);
  await expect(service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId })).rejects.toMatchObject(refusal);
});

test.each(['0s', '8d'])('a life of %s is refused', async (expiresIn) => {
  await expect(createLink(service.api, 'acme', { expiresIn })).rejects.toMatchObject(
    refused('BAD_USER_INPUT', 'expiresIn'),
  );
});

test('revoking a key ends its links and their subscriptions, even links that were being made', async () => {
  const maker = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'] });
  const [portal, unrelated] = [await open(maker, 'acme'), await open(service.api, 'acme')];
  const watch = await portal.subscribe('subscription { webhookUpdated { id } }');

  const racing = Promise.allSettled(Array.from({ length: 20 }, () => open(maker, 'acme')));
  await service.api.mutate('revokeApiKey', { id: maker.keyId });
  const made = (await racing).flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  for (const link of [portal, ...made]) await expect(me(link)).rejects.toMatchObject(refused('UNAUTHENTICATED'));
  await eventually(() => expect(watch.error).toMatchObject(refused('UNAUTHENTICATED')));
  await watch.close();
  expect(await me(unrelated)).toMatchObject({ tenantId: 'acme' });
});

test('a link is audited, is not listed among the keys, and can be revoked alone', async () => {
  const portal = await open(service.api, 'acme');
  const { id } = portal.link;
  const keys = await service.api.call('{ apiKeys(first: 100) { nodes { name } } }');
  expect(keys.nodes).not.toContainEqual({ name: 'Portal link' });
  const log = await service.api.call(`{ auditLog(filter: { subjectId: "${id}" }) { nodes { action details } } }`);
  expect(log.nodes).toEqual([{ action: 'createPortalLink', details: expect.not.stringContaining(portal.token) }]);
  await service.api.mutate('revokeApiKey', { id });
  await expect(me(portal)).rejects.toMatchObject(refused('UNAUTHENTICATED', 'revoked'));
});

test('links that expired long ago are removed as new ones are made', async () => {
  const old = await open(service.api, 'acme', { expiresIn: '1s' });
  await service.advance('2d');
  for (let made = 0; made < 3; made++) await createLink(service.api, 'acme');
  expect(await service.deps.db.query('select from api_key where id = $1', [old.link.id])).toEqual([]);
});
