import { describe, expect, test } from '@jest/globals';
import { useRecoveries } from './scenes.ts';
import { disable, drained, ended, eventIdsAt, recover } from './support.ts';

const { service, recoverAll, skipping, holding } = useRecoveries();

describe('stopping', () => {
  async function slowRecovery(hook) {
    const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.001 });
    await hook.received(1);
    return id;
  }

  test('a cancelled recovery queues nothing more, and a later one sends the rest', async () => {
    const hook = await skipping(4);
    const id = await slowRecovery(hook);
    const cancelled = { status: 'CANCELLED', queued: 1, total: 4 };
    expect(await service.api.mutate('cancelRecovery', { id }, 'status queued total')).toEqual(cancelled);
    expect(await ended(service, id, 5_000_000)).toMatchObject(cancelled);
    await drained(service, hook.id);
    const { recovery, arrived } = await recoverAll(hook);
    expect(arrived.sort()).toEqual(hook.missed.slice(1));
    await expect(service.api.mutate('cancelRecovery', { id: recovery.id })).rejects.toMatchObject({ code: 'CONFLICT' });
  });

  test('cancelling leaves no held delivery stuck', async () => {
    const hook = await holding(4, { ordered: true });
    await service.api.mutate('cancelRecovery', { id: await slowRecovery(hook) });
    await drained(service, hook.id);
    expect(eventIdsAt(hook)).toEqual(hook.missed);
  });

  test('disabling the webhook cancels it, and enable releases what is held', async () => {
    const hook = await holding(4);
    const id = await slowRecovery(hook);
    await disable(service, hook.id);
    expect(await ended(service, id)).toMatchObject({ status: 'CANCELLED', cancelReason: 'The webhook was disabled' });
    expect(hook.requests).toHaveLength(1);
    await service.api.mutate('enable', { webhookId: hook.id });
    await drained(service, hook.id);
    expect(eventIdsAt(hook).sort()).toEqual(hook.missed);
  });

  test('deleting the webhook cancels it, and halts what is held', async () => {
    const hook = await holding(4);
    const id = await slowRecovery(hook);
    await service.api.mutate('deleteWebhook', { id: hook.id });
    expect(await ended(service, id)).toMatchObject({ status: 'CANCELLED', cancelReason: 'The webhook was deleted' });
    await drained(service, hook.id);
    await expect(recover(service.api, hook.id)).rejects.toMatchObject({ code: 'CONFLICT' });
  });
});
