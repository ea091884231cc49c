import { expect, test } from '@jest/globals';
import { disable, drained, ended, eventIdsAt, policies, preview, recover } from '../../features/recovery/support.ts';
import { useService } from '../../support/service.ts';

const service = useService({ policies });
const FILTER = 'payload.total > 100';
const totals = (...values: unknown[]) => values.map((total) => ({ payload: JSON.stringify({ total }) }));

const noticesOf = async (webhookId: string) =>
  (
    await service.api.call(
      'query ($webhookId: ID) { notices(filter: { webhookId: $webhookId }) { nodes { kind message } } }',
      {
        webhookId,
      },
    )
  ).nodes;

const retryFailed = async (webhookId: string) =>
  (await service.api.mutate('retryFailed', { webhookId }, 'retried')).retried;

test('an event on which the filter cannot decide is neither sent nor dropped, and the receiver is not blamed', async () => {
  const hook = await service.hook(200, { filter: FILTER, ordered: true });
  const [undecided, , wanted] = await service.api.publishMany(hook.tenantId, totals('50', 50, 150));
  await drained(service, hook.id);

  expect(eventIdsAt(hook)).toEqual([wanted]);
  const [failed] = await service.api.deliveries({ webhookId: hook.id, status: ['FAILED'] });
  expect(failed).toMatchObject({ eventId: undecided, attemptCount: 0, responseStatus: null });
  expect(failed.attempts).toMatchObject([
    { errorCode: 'FILTER', error: expect.stringMatching(/^The filter could not decide: .*string/) },
  ]);
  expect(await service.api.webhook(hook.id, 'status failingSince')).toEqual({ status: 'ACTIVE', failingSince: null });
});

test('an incident has one notice, and ends when the filter changes or a day has passed', async () => {
  const hook = await service.hook(200, { filter: FILTER });
  const publish = () => service.api.publishMany(hook.tenantId, totals('secret', 'secret'));
  await Promise.all([publish(), publish(), publish()]);
  expect(await noticesOf(hook.id)).toEqual([
    { kind: 'FILTER_UNDECIDED', message: expect.not.stringContaining('secret') },
  ]);

  await service.api.updateWebhook(hook.id, { filter: 'payload.total > 200' });
  await publish();
  await publish();
  expect(await noticesOf(hook.id)).toHaveLength(2);
  await service.advance('25h');
  await publish();
  expect(await noticesOf(hook.id)).toHaveLength(3);
});

test('retry sends it whatever the filter says', async () => {
  const hook = await service.hook(200, { filter: FILTER });
  const ids = await service.api.publishMany(hook.tenantId, totals('50'));
  const [{ id }] = await service.api.deliveries({ webhookId: hook.id }, 'id');
  await service.api.mutate('retry', { deliveryId: id });
  await drained(service, hook.id);
  expect(eventIdsAt(hook)).toEqual(ids);
});

test("retryFailed asks today's filter about it, and not about a delivery that the receiver failed", async () => {
  const hook = await service.hook(400, { filter: FILTER, policy: 'mixed' });
  const [, large, , refused] = await service.api.publishMany(hook.tenantId, totals('50', '500', 'many', 150));
  await drained(service, hook.id);
  expect(await retryFailed(hook.id)).toBe(1);
  await drained(service, hook.id);

  Object.assign(hook, { answer: 200 }).requests.length = 0;
  await service.api.updateWebhook(hook.id, { filter: 'int(payload.total) > 200' });
  expect(await retryFailed(hook.id)).toBe(2);
  await drained(service, hook.id);
  expect(eventIdsAt(hook).sort()).toEqual([large, refused]);
});

test("recover asks today's filter, and records a skipped event on which that cannot decide", async () => {
  const hook = await service.hook(200, { filter: FILTER, policy: 'mixed' });
  const [early] = await service.api.publishMany(hook.tenantId, totals('500'));
  await disable(service, hook.id);
  const [skipped, wanted] = await service.api.publishMany(hook.tenantId, totals('50', 150));
  const failedIds = async () =>
    (await service.api.deliveries({ webhookId: hook.id, status: ['FAILED'] }, 'eventId')).map(({ eventId }) => eventId);
  const recoverAll = async () => {
    await ended(service, (await recover(service.api, hook.id)).id);
    await drained(service, hook.id);
  };

  expect((await preview(service.api, hook.id)).total).toBe(1);
  await recoverAll();
  await recoverAll();
  expect(eventIdsAt(hook)).toEqual([wanted]);
  expect(await failedIds()).toEqual([early, skipped]);

  await service.api.updateWebhook(hook.id, { filter: 'int(payload.total) > 100' });
  await recoverAll();
  expect(eventIdsAt(hook)).toEqual([wanted, early]);
  expect(await failedIds()).toEqual([skipped]);
});
