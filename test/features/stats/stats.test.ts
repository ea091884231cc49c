import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { updateStats } from '../../../src/features/stats/upkeep.ts';
import { useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';

const service = useService();

async function stats(filter: object, api = service.api) {
  await updateStats(service.deps, 10_000);
  const figures = 'attempts delivered failedAttempts failed latencyP50Ms latencyP95Ms';
  return api.call(
    `query ($filter: StatsFilter) { stats(filter: $filter) { ${figures} oldestDueAt stepSeconds series { at ${figures} } } }`,
    { filter },
  );
}

test('attempts are counted for their webhook, their tenant and the whole service, and stay so as they age', async () => {
  const good = await service.hook();
  const bad = await service.hook(400, { tenantId: good.tenantId, policy: 'strict' });
  const other = await service.hook();
  await service.api.publishMany(good.tenantId, 3);
  await service.api.publish(other.tenantId);
  await eventually(async () =>
    expect(await stats({})).toMatchObject({ attempts: 7, delivered: 4, failedAttempts: 3, failed: 3 }),
  );

  for (const wait of ['0s', '8h']) {
    await service.advance(wait);
    expect(await stats({ webhookId: bad.id })).toMatchObject({ attempts: 3, delivered: 0, failed: 3 });
    const ofTenant = await stats({ tenantId: good.tenantId });
    expect(ofTenant).toMatchObject({ attempts: 6, delivered: 3, failed: 3, stepSeconds: 3600 });
    expect(ofTenant.series.reduce((sum, step) => sum + step.attempts, 0)).toBe(6);
  }
  expect(await stats({ since: new Date(+service.now() - 3_600_000) })).toMatchObject({
    attempts: 0,
    stepSeconds: 60,
    latencyP50Ms: null,
  });

  await service.advance('92d');
  await stats({});
  expect(await service.deps.db.query('select from stat')).toEqual([]);
});

test('a halt is a failure and not an attempt, and a waiting delivery shows its age', async () => {
  const hook = await service.hook();
  await service.api.call('mutation { pauseSending { isPaused } }');
  await service.api.publish(hook.tenantId);
  const [delivery] = await service.api.deliveries({ webhookId: hook.id }, 'id createdAt');
  for (const filter of [{}, { tenantId: hook.tenantId }, { webhookId: hook.id }]) {
    expect((await stats(filter)).oldestDueAt).toBe(delivery.createdAt);
  }
  await service.api.mutate('cancelDelivery', { deliveryId: delivery.id });
  await service.api.call('mutation { resumeSending { isPaused } }');
  expect(await stats({ webhookId: hook.id })).toMatchObject({ attempts: 0, failed: 1, oldestDueAt: null });
});

test('the latency shown lies in the class of the latency logged', async () => {
  const hook = await service.hook(() => sleep(320, 200));
  await service.api.publish(hook.tenantId);
  await eventually(async () => expect((await stats({ webhookId: hook.id })).latencyP50Ms).toBeGreaterThanOrEqual(300));
  const [{ lastAttempt }] = await service.api.deliveries({ webhookId: hook.id }, 'lastAttempt { latencyMs }');
  expect((await stats({ webhookId: hook.id })).latencyP50Ms).toBeLessThan(lastAttempt.latencyMs * 2.5);
});

test("a tenant's key counts only its own", async () => {
  const [mine, theirs] = [await service.hook(), await service.hook()];
  await service.api.publish(mine.tenantId);
  await service.api.publishMany(theirs.tenantId, 2);
  await eventually(async () => expect((await stats({ tenantId: theirs.tenantId })).attempts).toBe(2));
  const api = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: mine.tenantId });
  await eventually(async () => expect((await stats({}, api)).attempts).toBe(1));
  for (const filter of [{ tenantId: theirs.tenantId }, { webhookId: theirs.id }, { tenantId: '' }]) {
    expect((await stats(filter, api)).attempts).toBe(0);
  }
});
