import { describe, expect, test } from '@jest/globals';
import { idBoundary } from '../../../src/base/ids.ts';
import { advanceRecoveries } from '../../../src/features/recovery/run.ts';
import { Publication } from '../../../src/queue/publishing/publication.ts';
import { gate } from '../../support/gate.ts';
import { eventually, until } from '../../support/until.ts';
import { eventOf } from '../outbox/support.ts';
import { retainAfter } from '../policy-store/support.ts';
import { useRecoveries } from './scenes.ts';
import { disable, drained, ended, eventIdsAt, preview, recover, recoveryOf } from './support.ts';

const { service, publishInto, mend, recoverAll, skipping } = useRecoveries();

describe('what is sent', () => {
  test.each([
    ['with no pace', {}],
    ['at a pace', { ratePerSecond: 50 }],
  ])('failed, waiting and never queued events arrive once %s, and delivered ones do not', async (_, input) => {
    const hook = await service.hook(200, { policy: 'mixed' });
    await publishInto(hook, 200, 2);
    const failed = await publishInto(hook, 400, 3);
    const waiting = await publishInto(hook, 500, 4);
    await disable(service, hook.id);
    const skipped = await service.api.publishMany(hook.tenantId, 5);
    await service.advance('2m');

    expect(await preview(service.api, hook.id)).toEqual({ total: 12, isEstimate: false });
    const { recovery, arrived } = await recoverAll(hook, input, 200);
    expect(recovery).toMatchObject({ status: 'DONE', total: 12, queued: 12 });
    expect(arrived.sort()).toEqual([...failed, ...waiting, ...skipped]);
    expect(await service.api.deliveries({ webhookId: hook.id }, 'id')).toHaveLength(14);
    expect((await preview(service.api, hook.id)).total).toBe(0);
  });

  test('an event that arrived by a replay is not sent again for its failed delivery', async () => {
    const hook = await service.hook(200, { policy: 'mixed' });
    await publishInto(hook, 400, 1);
    mend(hook);
    await service.api.mutate('replay', { deliveryId: (await service.api.deliveries({ webhookId: hook.id }))[0].id });
    await drained(service, hook.id);
    expect((await preview(service.api, hook.id)).total).toBe(0);
    expect((await recoverAll(hook)).arrived).toEqual([]);
  });

  test('of the deliveries that retention removed, only the failed one is made again', async () => {
    const hook = await service.hook(200, { policy: 'brief' });
    await publishInto(hook, 200, 1);
    const [failed] = await publishInto(hook, 400, 1);
    await retainAfter(service, '11m');
    expect(await service.api.deliveries({ webhookId: hook.id }, 'id')).toEqual([]);
    expect((await preview(service.api, hook.id)).total).toBe(1);
    expect((await recoverAll(hook)).arrived).toEqual([failed]);
  });

  test('retention that runs all through a recovery makes it neither skip nor repeat an event', async () => {
    const hook = await service.hook(200, { policy: 'brief' });
    await publishInto(hook, 200, 3);
    const failed = await publishInto(hook, 400, 4);
    mend(hook);
    const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.001 });
    await until(async () => {
      await Promise.all([retainAfter(service, '11m'), advanceRecoveries(service.deps, 2000)]);
      return (await recoveryOf(service.api, id)).status === 'DONE';
    });
    await drained(service, hook.id);
    expect(eventIdsAt(hook).sort()).toEqual(failed);
    await retainAfter(service, '11m');
    expect(await service.api.deliveries({ webhookId: hook.id }, 'id')).toEqual([]);
    expect((await recoverAll(hook)).arrived).toEqual([]);
  });

  test('an event that skipped the webhook and commits long after the enabling is sent', async () => {
    const { deps } = service;
    // The first event caches the route, so the late one takes no lock that enabling would wait for.
    const hook = await skipping(1);
    const event = {
      tenantId: hook.tenantId,
      type: 'late',
      payload: '{}',
      idempotencyKey: null,
      orderingKey: null,
      messageId: null,
      channels: [],
      traceparent: null,
    };
    const [{ id }, lateId] = await deps.hot.transaction(async (session) => {
      const [[late]] = (await deps.publisher.store(session, [new Publication([event])])).values();
      const recovery = await recover(service.api, hook.id);
      await advanceRecoveries(deps, 2000);
      return [recovery, late.event.id];
    });
    await ended(service, id);
    await drained(service, hook.id);
    expect(eventIdsAt(hook).sort()).toEqual([...hook.missed, lateId]);
  });

  test('an event from an outbox whose clock is ahead is sent', async () => {
    const { deps } = service;
    const hook = await skipping(0);
    const id = `${idBoundary('evt', deps.clock.now() + 300_000)}ahead`;
    await deps.db.query(`insert into outbox (id, tenant_id, type, payload) values ($1, $2, 'a', '{}')`, [
      id,
      hook.tenantId,
    ]);
    await until(() => eventOf(service.api, id));
    expect((await preview(service.api, hook.id)).total).toBe(1);
    expect((await recoverAll(hook)).arrived).toEqual([id]);
  });

  test('only events in the range, of subscribed types and accepted by the filter count', async () => {
    const hook = await skipping([{ payload: '{"n":9}' }], {
      subscribedEvents: ['order.*', 'a_b'],
      filter: 'payload.n > 1',
    });
    await service.advance('1s');
    const since = service.now();
    const [wanted] = await service.api.publishMany(hook.tenantId, [
      { payload: '{"n":2}' },
      { payload: '{"n":1}' },
      { payload: '{"n":2}', type: 'axb' },
    ]);
    await service.advance('1s');
    const range = { since, until: service.now() };
    await service.api.publish(hook.tenantId, { payload: '{"n":9}' });
    await service.api.publish('someone-else', { payload: '{"n":9}' });
    expect(await preview(service.api, hook.id, range)).toEqual({ total: 1, isEstimate: false });
    expect((await recoverAll(hook, range)).arrived).toEqual([wanted]);
  });

  test('a filter is applied to more payload than is read at once', async () => {
    const padding = 'x'.repeat(900_000);
    const events = [1, 0, 0, 0, 0, 1, 1].map((n) => ({ payload: JSON.stringify({ n, padding }) }));
    const hook = await skipping(events, { filter: 'payload.n == 1' });
    expect((await recoverAll(hook)).arrived.sort()).toEqual([0, 5, 6].map((index) => hook.missed[index]));
  });

  test('events from before the webhook was made are sent only as a backfill', async () => {
    const earlier = await service.api.publishMany('late-comer', 2);
    const hook = await service.hook(200, { tenantId: 'late-comer' });
    expect((await preview(service.api, hook.id)).total).toBe(0);
    expect((await recoverAll(hook)).arrived).toEqual([]);
    expect((await preview(service.api, hook.id, { backfill: true })).total).toBe(2);
    expect((await recoverAll(hook, { backfill: true })).arrived.sort()).toEqual(earlier);
  });

  test('a backfilled event that failed is owed from then on', async () => {
    const earlier = await service.api.publishMany('unlucky', 1);
    const hook = await service.hook(400, { tenantId: 'unlucky', policy: 'mixed' });
    await ended(service, (await recover(service.api, hook.id, { backfill: true })).id);
    await drained(service, hook.id);
    expect((await preview(service.api, hook.id)).total).toBe(1);
    expect((await recoverAll(hook)).arrived).toEqual(earlier);
  });

  test('two recoveries and retries at once send each event once', async () => {
    const hook = await service.hook(200, { policy: 'mixed' });
    const failed = await publishInto(hook, 400, 30);
    await disable(service, hook.id);
    const skipped = await service.api.publishMany(hook.tenantId, 30);
    mend(hook);
    const [one, other] = await Promise.all([
      recover(service.api, hook.id),
      recover(service.api, hook.id, { ratePerSecond: 1000 }),
      service.api.mutate('retryFailed', { webhookId: hook.id }, 'retried'),
    ]);
    await Promise.all([ended(service, one.id), ended(service, other.id, 100)]);
    await drained(service, hook.id);
    expect(eventIdsAt(hook).sort()).toEqual([...failed, ...skipped]);
  });

  test.each([{}, { ratePerSecond: 20 }])(
    'an ordered webhook gets them in the order of the events: %j',
    async (input) => {
      const hook = await service.hook(200, { policy: 'mixed', ordered: true });
      const failed = await publishInto(hook, 400, 3);
      hook.answer = 500;
      const waiting = await service.api.publishMany(hook.tenantId, 4);
      await eventually(async () => {
        expect(await service.api.deliveries({ webhookId: hook.id, status: ['ATTEMPTING'] }, 'id')).toHaveLength(1);
      });
      await disable(service, hook.id);
      const skipped = await service.api.publishMany(hook.tenantId, 3);
      expect((await recoverAll(hook, input, 100)).arrived).toEqual([...failed, ...waiting, ...skipped]);
    },
  );

  test('a batch that waits is sent whole, and once', async () => {
    const hook = await service.hook(200, { policy: 'mixed', format: 'BATCH' });
    const waiting = await publishInto(hook, 500, 5);
    await disable(service, hook.id);
    const { recovery } = await recoverAll(hook, { ratePerSecond: 4 }, 500);
    expect(hook.requests.flatMap(({ body }) => JSON.parse(body).map((item) => item.event_id)).sort()).toEqual(waiting);
    expect(recovery.queued).toBe(5);
  });

  test('a request that is in flight when the recovery reaches it is not made twice', async () => {
    const held = gate();
    const hook = await service.hook(held);
    await service.api.publish(hook.tenantId);
    await hook.received(1);
    await ended(service, (await recover(service.api, hook.id, { ratePerSecond: 10 })).id);
    await service.api.publish(hook.tenantId);
    await hook.received(2);
    held.open();
    await drained(service, hook.id);
    expect(new Set(eventIdsAt(hook)).size).toBe(hook.requests.length);
  });
});
