import { expect, test } from '@jest/globals';
import { until } from '../../support/until.ts';
import { useRecoveries } from './scenes.ts';
import { disable, drained, ended, eventIdsAt, recover, recoveryOf } from './support.ts';

const { service, publishInto, mend, skipping } = useRecoveries();
const keyed = (keys: string) => [...keys].map((orderingKey) => ({ orderingKey }));

test.each([{}, { ratePerSecond: 50 }])(
  'a new event overtakes no failed or skipped one with its key: %j',
  async (input) => {
    const hook = await service.hook(200, { policy: 'mixed', ordered: true });
    const keys = 'abc'.repeat(5);
    const failed = await publishInto(hook, 400, keyed(keys));
    await disable(service, hook.id);
    const skipped = await service.api.publishMany(hook.tenantId, keyed(keys));
    mend(hook);

    const { id } = await recover(service.api, hook.id, input);
    const fresh = await service.api.publishMany(hook.tenantId, keyed(keys));
    await ended(service, id, 20);
    await drained(service, hook.id);
    for (const key of [0, 1, 2]) {
      const published = [...failed, ...skipped, ...fresh].filter((_, index) => index % 3 === key);
      expect(eventIdsAt(hook).filter((id) => published.includes(id))).toEqual(published);
    }
  },
);

test('only the keys that have missed something wait for a slow recovery, until it is cancelled', async () => {
  const hook = await skipping(keyed('ab'), { ordered: true });
  const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.001 });
  const [a, b, c] = await service.api.publishMany(hook.tenantId, keyed('abc'));
  await hook.received(3);
  expect(eventIdsAt(hook).sort()).toEqual([hook.missed[0], a, c]);
  expect(await service.api.deliveries({ eventId: b }, 'waitingFor')).toEqual([{ waitingFor: 'EARLIER_EVENT' }]);

  await service.api.mutate('cancelRecovery', { id });
  await drained(service, hook.id);
  expect(eventIdsAt(hook).slice(3)).toEqual([b]);
});

test('events that came while a recovery was scanning go on when it is cancelled at once', async () => {
  const hook = await skipping(keyed('aa'), { ordered: true });
  const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.001 });
  const fresh = await service.api.publishMany(hook.tenantId, keyed('ab'));
  await service.api.mutate('cancelRecovery', { id });
  await until(() => fresh.every((one) => eventIdsAt(hook).includes(one)));
  expect(await recoveryOf(service.api, id)).toMatchObject({ status: 'CANCELLED' });
});
