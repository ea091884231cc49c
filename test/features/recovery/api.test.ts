import { describe, expect, test } from '@jest/globals';
import { eventually } from '../../support/until.ts';
import { useRecoveries } from './scenes.ts';
import { ended, preview, recover, recoveryOf } from './support.ts';

const { service, skipping, holding } = useRecoveries();

describe('the API', () => {
  test('lists recoveries, and reports their progress to subscribers', async () => {
    const hook = await skipping(2);
    const watch = await service.api.subscribe(
      `subscription { recoveryUpdated(webhookId: "${hook.id}") { status queued } }`,
    );
    const { id } = await recover(service.api, hook.id, { ratePerSecond: 0.01 });
    await eventually(() => expect(watch.updates.at(-1)).toEqual({ status: 'RUNNING', queued: 1 }));
    await ended(service, id, 100_000);
    await eventually(() => expect(watch.updates.at(-1)).toEqual({ status: 'DONE', queued: 2 }));
    await watch.close();
    const { nodes } = await service.api.call(
      `{ recoveries(filter: { webhookId: "${hook.id}" }) { nodes { id webhook { id } } } }`,
    );
    expect(nodes).toEqual([{ id, webhook: { id: hook.id } }]);
  });

  test("keeps to the key's tenant, and leaves the operator's disabling alone", async () => {
    const hook = await skipping(1);
    const own = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: hook.tenantId });
    const other = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'other' });
    await expect(recover(own, hook.id)).rejects.toMatchObject({ code: 'FORBIDDEN' });
    await expect(recover(other, hook.id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(preview(other, hook.id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    const { id } = await recover(service.api, hook.id);
    expect(await recoveryOf(own, id)).toMatchObject({ id });
    expect(await recoveryOf(other, id)).toBeNull();
    expect(await other.call('{ recoveries { nodes { id } } }')).toEqual({ nodes: [] });
    await expect(other.mutate('cancelRecovery', { id })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });

  test.each([
    [{ ratePerSecond: 0 }, /^ratePerSecond: /],
    [{ until: '1999-01-01T00:00:00Z' }, /^until: /],
  ])('refuses %j, and enables nothing', async (input, message) => {
    const hook = await skipping(0);
    await expect(recover(service.api, hook.id, input)).rejects.toThrow(message);
    expect(await service.api.webhook(hook.id, 'status')).toEqual({ status: 'DISABLED' });
  });

  test('refuses a sixth running recovery of one webhook', async () => {
    const hook = await holding(10);
    for (let count = 0; count < 5; count++) await recover(service.api, hook.id, { ratePerSecond: 0.001 });
    await expect(recover(service.api, hook.id)).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });
});
