import { describe, expect, test } from '@jest/globals';
import { advanceRecoveries } from '../../../src/features/recovery/run.ts';
import { gate } from '../../support/gate.ts';
import { eventually } from '../../support/until.ts';
import { useRecoveries } from './scenes.ts';
import { disable, ended, eventIdsAt, recover, recoveryOf } from './support.ts';

const { service, skipping, holding } = useRecoveries();

describe('the pace', () => {
  test('holds for held deliveries, also outside the range, and lets new events by', async () => {
    const hook = await holding(3);
    await service.advance('1s');
    const since = service.now();
    const inRange = await service.api.publishMany(hook.tenantId, 3);
    const { id, total } = await recover(service.api, hook.id, { since, ratePerSecond: 0.01 });
    expect(total).toBe(3);
    expect(await service.api.webhook(hook.id, 'status')).toEqual({ status: 'ACTIVE' });

    const expected = [];
    for (const next of [...hook.missed, ...inRange]) {
      await hook.received(expected.push(next));
      await hook.received(expected.push(await service.api.publish(hook.tenantId)));
      await advanceRecoveries(service.deps, 2000);
      expect(eventIdsAt(hook)).toEqual(expected);
      // Far more than one gap: time that was not used is not saved up.
      await service.advance('1h');
      await advanceRecoveries(service.deps, 2000);
    }
    expect(await ended(service, id)).toMatchObject({ status: 'DONE', queued: 3, total: 3 });
  });

  test('piles nothing up behind a receiver that does not answer', async () => {
    const held = gate();
    const hook = await skipping(20, { maxConcurrency: 1 });
    hook.answer = held;
    const { id } = await recover(service.api, hook.id, { ratePerSecond: 4 });
    for (let second = 0; second < 10; second++) {
      await service.advance('1s');
      await advanceRecoveries(service.deps, 2000);
    }
    expect((await recoveryOf(service.api, id)).queued).toBeLessThanOrEqual(6);
    held.open();
    expect((await ended(service, id, 1000)).queued).toBe(20);
  });

  test('with none, a new event does not wait for the thousands that are queued', async () => {
    const held = gate();
    const hook = await skipping(2100, { maxConcurrency: 1 });
    hook.answer = held;
    const { id } = await recover(service.api, hook.id);
    expect((await ended(service, id)).queued).toBe(2100);
    const fresh = await service.api.publish(hook.tenantId);
    held.open();
    await eventually(() => expect(eventIdsAt(hook)).toContain(fresh));
    expect(eventIdsAt(hook).indexOf(fresh)).toBeLessThan(100);
    await disable(service, hook.id);
  });
});
