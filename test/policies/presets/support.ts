import { raiseOverdueNotices } from '../../../src/features/notices/index.ts';
import { settled } from '../../queue/support.ts';

export const PRESETS = ['standard', 'strict', 'steady', 'persistent', 'doubling'];

/** Calls `act` for all the presets at once, and returns what it gave for each. */
export async function forEachPreset(act) {
  return Object.fromEntries(await Promise.all(PRESETS.map(async (name) => [name, await act(name)])));
}

/** One webhook for each preset. `each` acts on them all at once. */
export async function sideBySide(service, answer, input = {}) {
  const hooks = await forEachPreset((policy) => service.hook(answer, { policy, ...input }));
  return { hooks, each: (act) => forEachPreset((name) => act(hooks[name])) };
}

/** Publishes an event, and returns the webhook's newest delivery once it has been tried. */
export async function deliver(service, hook, event = {}) {
  await service.api.publish(hook.tenantId, event);
  return (await settled(service, hook)).at(-1);
}

/** Makes a new delivery fail this many times on the spot, and then takes it out of the way. */
export async function failTimes(service, hook, times = 1) {
  const { id: deliveryId } = await deliver(service, hook);
  for (let failures = 1; failures < times; failures++) {
    await service.api.mutate('attemptNow', { deliveryId });
    await service.advance(0);
    await settled(service, hook);
  }
  await service.api.mutate('cancelDelivery', { deliveryId });
}

/** Moves the clock from one retry to the next, until these webhooks have none left. Notices keep up with it. */
export async function runOut(service, hooks) {
  for (;;) {
    const deliveries = (await Promise.all(hooks.map((hook) => settled(service, hook)))).flat();
    await raiseOverdueNotices(service.deps);
    const times = deliveries.filter((one) => one.waitingFor === 'BACKOFF').map((one) => one.nextAttemptAt);
    if (times.length === 0) return;
    await service.advanceTo(times.sort()[0]);
  }
}
