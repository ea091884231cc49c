import { beforeAll, describe, expect, test } from '@jest/globals';
import { OPERATOR_TENANT } from '../../../src/entities/tenant.ts';
import type { Api } from '../../support/api.ts';
import { gate } from '../../support/gate.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { BRITTLE } from '../notices/support.ts';
import { auditLog, findTenant, saveTenant } from './support.ts';

const service = useService({ allowNetworks: [], policies: { brittle: BRITTLE } });
const LOOPBACK = { allowNetworks: ['127.0.0.1'] };
const ALL_BUT_ADMIN = ['EVENTS_PUBLISH', 'WEBHOOKS_WRITE'];

async function hookIn(tenantId: string, ...[answer, input]: Parameters<typeof service.hook>) {
  await saveTenant(service.api, tenantId, LOOPBACK);
  return service.hook(answer, { ...input, tenantId });
}

describe('a tenant', () => {
  test('is saved as people type it, keeps what is left out and clears what is null', async () => {
    expect(await findTenant(service.api, 'acme')).toBeNull();
    const typed = {
      name: ' Acme ',
      contacts: [' ops@acme.test', 'ops@acme.test'],
      allowNetworks: ['10.1.2.3/16 '],
      maxConcurrency: 3,
    };
    const saved = await saveTenant(service.api, ' acme\n', typed);
    expect(saved).toMatchObject({
      id: 'acme',
      name: 'Acme',
      contacts: ['ops@acme.test'],
      allowNetworks: ['10.1.0.0/16'],
      maxConcurrency: 3,
      policyName: null,
      policy: { name: 'standard' },
    });
    await saveTenant(service.api, 'acme', { contacts: null, maxConcurrency: null });
    expect(await findTenant(service.api, ' acme')).toEqual({ ...saved, contacts: [], maxConcurrency: null });
  });

  test.each([
    [{ contacts: ['a@example.com, b@example.com'] }, 'contacts[0]:'],
    [{ contacts: [1, 2, 3, 4, 5, 6].map((n) => `${n}@example.com`) }, 'contacts:'],
    [{ allowNetworks: ['10.0.0.0/8', 'intranet'] }, 'allowNetworks[1]:'],
    [{ maxConcurrency: 0 }, 'maxConcurrency:'],
    [{ name: 'x'.repeat(256) }, 'name:'],
  ])('is not made from bad input (%#)', async (input, field) => {
    await expect(saveTenant(service.api, 'bad', input)).rejects.toMatchObject({
      code: 'BAD_USER_INPUT',
      message: expect.stringContaining(field),
    });
    expect(await findTenant(service.api, 'bad')).toBeNull();
  });

  test('is listed newest first, in pages, and found by part of its id or name', async () => {
    await service.api.publishMany(
      null,
      ['a', 'b', 'c'].map((n) => ({ tenantId: `shop-${n}` })),
    );
    await saveTenant(service.api, 'x', { name: '100% Shop' });
    const page = (search: string, after?: string) =>
      service.api.call(
        `query ($search: String, $after: String) {
          tenants(filter: { search: $search }, first: 2, after: $after) { nodes { id } pageInfo { endCursor } }
        }`,
        { search, after },
      );
    const first = await page('SHOP');
    const second = await page('SHOP', first.pageInfo.endCursor);
    expect([...first.nodes, ...second.nodes].map(({ id }) => id)).toEqual(['x', 'shop-c', 'shop-b', 'shop-a']);
    expect((await page('%')).nodes).toEqual([{ id: 'x' }]);
  });

  test('is for ADMIN alone to read, change or erase', async () => {
    const own = await service.api.withKey({ scopes: ALL_BUT_ADMIN, tenantId: 'own' });
    const uses = [
      () => findTenant(own, 'own'),
      () => own.call('{ tenants { nodes { id } } }'),
      () => saveTenant(own, 'own', LOOPBACK),
      () => own.mutate('eraseTenant', { id: 'own' }),
      () => auditLog(own, {}),
    ];
    for (const use of uses) await expect(use()).rejects.toMatchObject({ code: 'FORBIDDEN' });
  });

  test('reaches the private ranges that are allowed for it, and only while they are', async () => {
    const hook = await hookIn('inside', 200, { policy: 'brittle' });
    await expect(service.api.createWebhook({ url: hook.url })).rejects.toMatchObject({ code: 'BAD_USER_INPUT' });
    await service.api.publish('inside');
    await hook.received(1);

    await saveTenant(service.api, 'inside', { allowNetworks: [] });
    expect(await service.api.mutate('sendTest', { webhookId: hook.id }, 'errorCode')).toEqual({
      errorCode: 'BLOCKED_ADDRESS',
    });
    const { attempts } = await until(async () => {
      await service.api.publish('inside');
      return (await service.api.deliveries({ webhookId: hook.id, status: ['FAILED'] }))[0];
    });
    expect(attempts).toMatchObject([{ errorCode: 'BLOCKED_ADDRESS' }]);
  });

  test('has no more requests in flight than its maxConcurrency', async () => {
    const { open, opened } = gate();
    await saveTenant(service.api, 'narrow', { maxConcurrency: 2 });
    const answer = () => opened.then(() => 200);
    const hooks = [await hookIn('narrow', answer), await hookIn('narrow', answer)];
    const started = () => hooks.flatMap(({ requests }) => requests).length;
    await service.api.publishMany('narrow', 5);
    await until(() => started() >= 2);
    const later = await hookIn('later');
    await service.api.publish('later');
    await later.received(1);
    expect(started()).toBe(2);
    open();
    await until(() => started() === 10);
  });
});

describe("the operator's tenant", () => {
  let hook: Awaited<ReturnType<typeof hookIn>>;
  let key: Api;
  let delivery: { id: string; eventId: string };
  beforeAll(async () => {
    hook = await hookIn(OPERATOR_TENANT);
    key = await service.api.withKey({ scopes: ALL_BUT_ADMIN });
    await service.api.publish(OPERATOR_TENANT);
    delivery = await until(
      async () => (await service.api.deliveries({ webhookId: hook.id, status: ['DELIVERED'] }))[0],
    );
  });

  test.each(['webhooks', 'events', 'deliveries', 'attempts'])('has %s that only ADMIN can list', async (list) => {
    const query = `{ ${list}(filter: { tenantId: "${OPERATOR_TENANT}" }) { nodes { id } } }`;
    const { nodes } = await service.api.call(query);
    expect(nodes).toHaveLength(1);
    expect((await key.call(query)).nodes).toEqual([]);
    expect((await key.call(`{ ${list}(first: 100) { nodes { id } } }`)).nodes).not.toContainEqual(nodes[0]);
  });

  test('is missing to a key with no tenant', async () => {
    for (const [field, id] of Object.entries({ webhook: hook.id, event: delivery.eventId, delivery: delivery.id })) {
      expect(await key.call(`{ ${field}(id: "${id}") { id } }`)).toBeNull();
    }
    const uses = [
      () => key.mutate('disable', { webhookId: hook.id }),
      () => key.mutate('replay', { deliveryId: delivery.id }),
      () => key.mutate('sendTest', { webhookId: hook.id }, 'error'),
    ];
    for (const use of uses) await expect(use()).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test('takes no webhook or event from such a key', async () => {
    const forbidden = { code: 'FORBIDDEN', message: expect.stringContaining('only ADMIN') };
    await expect(key.createWebhook({ url: hook.url, tenantId: ` ${OPERATOR_TENANT}` })).rejects.toMatchObject(
      forbidden,
    );
    await expect(key.publish(OPERATOR_TENANT)).rejects.toMatchObject(forbidden);
    await expect(key.publishMany(OPERATOR_TENANT, 2)).rejects.toMatchObject(forbidden);
  });

  test("is left out of such a key's subscriptions", async () => {
    const other = await hookIn('watched');
    const watch = await key.subscribe('subscription { deliveryUpdated { webhookId } }');
    await service.api.publish(OPERATOR_TENANT);
    await service.api.publish('watched');
    await until(() => watch.updates.some(({ webhookId }) => webhookId === other.id));
    await watch.close();
    expect(watch.updates).not.toContainEqual({ webhookId: hook.id });
  });

  test('can have no key confined to it', async () => {
    await expect(service.api.withKey({ scopes: ALL_BUT_ADMIN, tenantId: OPERATOR_TENANT })).rejects.toThrow(
      /^tenantId: /,
    );
    expect(await service.deps.db.query('select from api_key where tenant_id = $1', [OPERATOR_TENANT])).toEqual([]);
  });
});

describe('the audit log', () => {
  test('says which key did what, holds no secret, and leaves out what was refused', async () => {
    await saveTenant(service.api, 'audited', LOOPBACK);
    const key = await service.api.withKey({ scopes: ALL_BUT_ADMIN, tenantId: 'audited' });
    const url = service.receiver.endpoint().url.replace('//', '//user:hunter2@');
    const { id, secret } = await key.createWebhook({ url, tenantId: null });
    await key.updateWebhook(id, { headers: [{ name: 'x-token', value: 'sesame' }] });
    await expect(key.updateWebhook(id, { maxConcurrency: 0 })).rejects.toThrow(/^maxConcurrency: /);
    await key.mutate('sendTest', { webhookId: id }, 'error');
    await key.mutate('revealSecret', { webhookId: id }, 'secret');
    const rotated = await key.mutate('rotateSecret', { webhookId: id }, 'secret');
    await key.mutate('deleteWebhook', { id });

    const entries = await auditLog(service.api, { tenantId: 'audited' });
    const byKey = ['createWebhook', 'updateWebhook', 'sendTest', 'revealSecret', 'rotateSecret', 'deleteWebhook'];
    expect(entries).toMatchObject([
      { action: 'saveTenant', subjectId: 'audited', details: '{"allowNetworks":["127.0.0.1/32"]}' },
      { action: 'createApiKey', subjectId: key.keyId },
      ...byKey.map((action) => ({ action, subjectId: id, keyId: key.keyId, keyName: 'test' })),
    ]);
    for (const hidden of ['hunter2', 'sesame', secret, rotated.secret, key.token])
      expect(JSON.stringify(entries)).not.toContain(hidden);
    expect(await auditLog(service.api, { subjectId: id, action: 'revealSecret' })).toHaveLength(1);
  });
});
