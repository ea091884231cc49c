import { expect, test } from '@jest/globals';
import { inSlices } from '../../../src/base/time-slices.ts';
import { eventOf, idsOf, refusedOf } from '../../features/outbox/support.ts';
import { disable, drained, ended, eventIdsAt, policies, recover, recoveryOf } from '../../features/recovery/support.ts';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService({ policies });

/** Stands for a filter of any cost: nothing more of the tenant is checked or routed until the result is called. */
function occupy(tenantId: string) {
  let isOver = false;
  const done = inSlices(
    tenantId,
    (function* () {
      while (!isOver) yield;
    })(),
  );
  return () => ((isOver = true), done);
}

async function writeOutbox(tenantId: string, count: number, { payload = '{}', key = null } = {}): Promise<string[]> {
  const sql = `select hookwright.publish('a', $3, $1, $4) as id from generate_series(1, $2)`;
  return (await service.deps.db.query(sql, [tenantId, count, payload, key])).map(({ id }) => id);
}

test("a batch of many types against many patterns does not hold up another tenant's publish", async () => {
  const tenantId = 'patterned';
  for (let n = 0; n < 10; n++) {
    const subscribedEvents = Array.from({ length: 1000 }, (_, i) => `*.x${n}y${i}.*`);
    await service.hook(200, { tenantId, subscribedEvents });
  }
  await service.api.publish(tenantId);
  await service.api.publish('quiet');
  const publish = (tenantId, types) =>
    service.deps.intake.publish(types.map((type) => ({ tenantId, type, payload: '1' })));
  const slow = publish(
    tenantId,
    Array.from({ length: 1000 }, (_, i) => (i === 7 ? 'a.x3y3.b' : `a.t${i}.b`)),
  );
  expect(await Promise.race([slow.then(() => 'slow'), publish('quiet', ['a']).then(() => 'quiet')])).toBe('quiet');
  expect((await slow).flatMap(({ deliveryCount }, i) => (deliveryCount > 0 ? i : []))).toEqual([7]);
});

test("a slow tenant's outbox rows do not hold up another's, and keep their order, ids and refusals", async () => {
  const slow = await service.hook(200, { ordered: true });
  const quiet = await service.hook();
  const release = occupy(slow.tenantId);
  const first = await writeOutbox(slow.tenantId, 5);
  const [original, duplicate] = await writeOutbox(slow.tenantId, 2, { key: 'once' });
  const [conflict] = await writeOutbox(slow.tenantId, 1, { key: 'once', payload: '2' });
  const quietIds = await writeOutbox(quiet.tenantId, 1);
  expect(idsOf(await quiet.received(1))).toEqual(quietIds);
  expect(slow.requests).toEqual([]);

  await release();
  const later = await writeOutbox(slow.tenantId, 5);
  expect(idsOf(await slow.received(11))).toEqual([...first, original, ...later]);
  expect((await eventOf(service.api, duplicate)).id).toBe(original);
  expect(await refusedOf(service.api, slow.tenantId)).toMatchObject([{ id: conflict }]);
});

test('outbox rows that make many deliveries are all published', async () => {
  const tenantId = 'wide';
  for (let n = 0; n < 5; n++) await disable(service, (await service.hook(200, { tenantId })).id);
  const ids = await writeOutbox(tenantId, 2000);
  await until(() => eventOf(service.api, ids.at(-1)));
  expect(await service.deps.db.query('select count(*) from delivery where tenant_id = $1', [tenantId])).toEqual([
    { count: 10_000 },
  ]);
});

test('a call that makes more deliveries than one statement takes stores them all', async () => {
  const tenantId = 'wider';
  for (let n = 0; n < 11; n++) await disable(service, (await service.hook(200, { tenantId })).id);
  await service.api.publishMany(tenantId, 1000);
  const sql = 'select count(*) from due where delivery_id in (select id from delivery where tenant_id = $1)';
  expect(await service.deps.db.query(sql, [tenantId])).toEqual([{ count: 11_000 }]);
});

test("a recovery does not hold its webhook's lock while it waits for the filter", async () => {
  const hook = await service.hook(200, { policy: 'mixed', filter: 'payload.n >= 0' });
  await disable(service, hook.id);
  const missed = await service.api.publishMany(hook.tenantId, 3);
  const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.01 });
  await until(async () => (await recoveryOf(service.api, id)).queued === 1);

  const release = occupy(hook.tenantId);
  const running = ended(service, id, 100_000);
  for (let n = 0; n < 10; n++) await service.api.updateWebhook(hook.id, { description: String(n) });
  expect(await recoveryOf(service.api, id)).toMatchObject({ queued: 1 });
  await release();
  await running;
  await drained(service, hook.id);
  expect(eventIdsAt(hook).sort()).toEqual(missed);
});

test("a slow tenant's recovery and deferred rows do not hold up another's", async () => {
  const [slow, quiet] = [await service.hook(200, { policy: 'mixed' }), await service.hook(200, { policy: 'mixed' })];
  for (const { id, tenantId } of [slow, quiet]) {
    await disable(service, id);
    await service.api.publish(tenantId);
  }
  const [releaseSlow, releaseQuiet] = [occupy(slow.tenantId), occupy(quiet.tenantId)];
  for (const { id, tenantId } of [slow, quiet]) {
    await recover(service.api, id);
    await writeOutbox(tenantId, 1);
  }
  await until(async () => (await service.deps.db.query('select from deferred_event')).length === 2);
  await releaseQuiet();
  await quiet.received(2);
  expect(slow.requests).toEqual([]);
  await releaseSlow();
  await slow.received(2);
});
