import { expect, test } from '@jest/globals';
import { Api } from '../support/api.ts';
import { query } from '../support/database.ts';
import { useService } from '../support/service.ts';
import { eventually, until } from '../support/until.ts';

const service = useService();

const DELIVERIES =
  'subscription ($filter: DeliveryFilter) { deliveryUpdated(filter: $filter) { status event { id } } }';

test('a subscriber gets what its filter and its tenant allow', async () => {
  const [mine, theirs] = [await service.hook(), await service.hook()];
  const api = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: mine.tenantId });
  const all = await api.subscribe(DELIVERIES);
  const done = await api.subscribe(DELIVERIES, { filter: { status: ['DELIVERED'], eventType: 'wanted' } });
  await service.api.publish(theirs.tenantId, { type: 'wanted' });
  await theirs.received(1);
  const ids = await service.api.publishMany(mine.tenantId, [{ type: 'other' }, { type: 'wanted' }]);

  await until(() => all.updates.length >= 4 && done.updates.length >= 1);
  expect(all.updates.map(({ event }) => event.id).sort()).toEqual([ids[0], ids[0], ids[1], ids[1]]);
  expect(done.updates).toEqual([{ status: 'DELIVERED', event: { id: ids[1] } }]);
  await Promise.all([all.close(), done.close()]);
});

test("each change of a webhook's status is announced", async () => {
  const hook = await service.hook(500);
  const watch = await service.api.subscribe(`subscription { webhookUpdated(id: "${hook.id}") { status } }`);
  const reaches = (status: string) => until(() => watch.updates.at(-1)?.status === status);
  await service.api.publish(hook.tenantId);
  await reaches('FAILING');
  await service.api.mutate('disable', { webhookId: hook.id });
  await reaches('DISABLED');
  await service.api.mutate('deleteWebhook', { id: hook.id });
  await reaches('DELETED');
  expect(watch.updates).toHaveLength(3);
  await watch.close();
});

test('the subscriptions of a revoked or expired key end', async () => {
  const revoked = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
  const expiring = await service.api.withKey({
    scopes: ['WEBHOOKS_READ'],
    expiresAt: new Date(+service.now() + 3_600_000).toISOString(),
  });
  const watches = [await revoked.subscribe(DELIVERIES), await expiring.subscribe(DELIVERIES)];
  await service.api.mutate('revokeApiKey', { id: revoked.keyId });
  await eventually(() => expect(watches.map(({ error }) => error?.code)).toEqual(['UNAUTHENTICATED', undefined]));
  await service.advance('1h');
  await eventually(() =>
    expect(watches[1].error).toMatchObject({ code: 'UNAUTHENTICATED', message: expect.stringContaining('expired') }),
  );
  for (const api of [revoked, expiring]) expect(await api.request('{ me { id } }')).toMatchObject({ status: 401 });
  await Promise.all(watches.map((watch) => watch.close()));
});

test('a socket without a good key is closed', async () => {
  const watch = await new Api(service.url, 'wrong').subscribe(DELIVERIES);
  await eventually(() => expect(watch.error?.code).toBe(4403));
});

test('a subscriber is told when it may have missed updates, and can subscribe again', async () => {
  const hook = await service.hook();
  const watch = await service.api.subscribe(DELIVERIES);
  await query(
    service.databaseUrl,
    'select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()',
  );
  await eventually(() => expect(watch.error?.code).toBe('UPDATES_MISSED'));
  await until(async () => (await fetch(`${service.url}/readyz`)).ok);

  const again = await service.api.subscribe(DELIVERIES, { filter: { webhookId: hook.id, status: ['DELIVERED'] } });
  const id = await service.api.publish(hook.tenantId);
  await eventually(() => expect(again.updates).toMatchObject([{ event: { id } }]));
  await Promise.all([watch.close(), again.close()]);
});

test('notifications that are not ours change nothing', async () => {
  const hook = await service.hook();
  const watch = await service.api.subscribe(DELIVERIES, { filter: { webhookId: hook.id, status: ['DELIVERED'] } });
  await service.api.publish(hook.tenantId);
  await until(() => watch.updates.length === 1);
  for (const channel of ['hookwright_change', 'hookwright_delivery', 'hookwright_ready']) {
    for (const text of ['error x', 'lost x', '', `${hook.id},soon`]) {
      await query(service.databaseUrl, 'select pg_notify($1, $2)', [channel, text]);
    }
  }
  await service.api.publish(hook.tenantId);
  await eventually(() => expect(watch.updates).toHaveLength(2));
  await watch.close();
});
