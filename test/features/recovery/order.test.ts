import { setTimeout as sleep } from 'node:timers/promises';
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

test('a second recovery does not let a new event overtake those that the first has yet to queue', async () => {
  const hook = await skipping(keyed('aaaa'), { ordered: true });
  await service.advance('1s');
  const since = service.now();
  const first = await recover(service.api, hook.id, { ratePerSecond: 0.01 });
  await hook.received(1);
  const fresh = await service.api.publishMany(hook.tenantId, keyed('a'));
  await service.advance('1s');
  await ended(service, (await recover(service.api, hook.id, { since })).id);
  await ended(service, first.id, 100_000);
  await drained(service, hook.id);
  expect(eventIdsAt(hook)).toEqual([...hook.missed, ...fresh]);
});

test('a batch that waits for its retry follows a recovered event with its key, and stays the same batch', async () => {
  const hook = await service.hook(200, { policy: 'mixed', ordered: true, format: 'BATCH' });
  const failed = await publishInto(hook, 400, keyed('b'));
  await publishInto(hook, 500, keyed('ab'));
  const waiting = hook.requests.slice(1).map(({ body }) => body);
  mend(hook);
  const log: string[] = [];
  hook.answer = async ({ body }) => {
    const name = body.includes(failed[0]) ? 'recovered' : 'waiting';
    log.push(`${name} starts`);
    await sleep(100);
    log.push(`${name} ends`);
    return 200;
  };
  await ended(service, (await recover(service.api, hook.id)).id);
  await drained(service, hook.id);
  expect(log).toEqual(['recovered starts', 'recovered ends', 'waiting starts', 'waiting ends']);
  expect(hook.requests.slice(1).map(({ body }) => body)).toEqual(waiting);
});

test('an event that was in flight when a paced recovery began is not retried ahead of earlier missed ones', async () => {
  const hook = await service.hook(200, { policy: 'mixed', ordered: true });
  const failed = await publishInto(hook, 400, keyed('aaa'));
  let answer;
  hook.answer = () => new Promise((resolve) => (answer = resolve));
  const late = await service.api.publishMany(hook.tenantId, keyed('a'));
  await hook.received(4);
  const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.001 });
  mend(hook);
  answer(500);
  await until(async () => (await service.api.deliveries({ eventId: late[0] }))[0].attemptCount === 1);
  await hook.received(1);
  await service.api.mutate('attemptNow', { deliveryId: (await service.api.deliveries({ eventId: late[0] }))[0].id });
  await ended(service, id, 1_000_000);
  await drained(service, hook.id);
  expect(eventIdsAt(hook)).toEqual([...failed, ...late]);
});
