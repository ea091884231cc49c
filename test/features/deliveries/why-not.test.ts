import { expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';
import { retainAfter } from '../policy-store/support.ts';
import { disable, drained, policies, recover } from '../recovery/support.ts';

const service = useService({ policies });

function whyNot(webhookId, eventId, api = service.api) {
  return api.call(
    `query ($webhookId: ID!, $eventId: ID!) {
      whyNot(webhookId: $webhookId, eventId: $eventId) { reason message at isInferred delivery { eventId nextAttemptAt } }
    }`,
    { webhookId, eventId },
  );
}

async function expectAnswer(hook, eventId, answer) {
  await eventually(async () => expect(await whyNot(hook.id, eventId)).toMatchObject(answer));
  return whyNot(hook.id, eventId);
}

async function hookWithEvent(answer, input = {}) {
  const hook = await service.hook(answer, { policy: 'mixed', ...input });
  return { hook, eventId: await service.api.publish(hook.tenantId, { payload: '{"n":1}' }) };
}

const at = expect.any(String);

test('delivered, also once retention has removed the delivery', async () => {
  const { hook, eventId } = await hookWithEvent(200, { policy: 'brief' });
  await expectAnswer(hook, eventId, { reason: 'DELIVERED', at, delivery: { eventId }, isInferred: false });
  await retainAfter(service, '11m');
  await expectAnswer(hook, eventId, { reason: 'DELIVERED', at: null, delivery: null });
});

test('failed, with the cause, and then removed', async () => {
  const { hook, eventId } = await hookWithEvent(400, { policy: 'brief' });
  await expectAnswer(hook, eventId, { reason: 'FAILED', at, message: expect.stringContaining('400') });
  await retainAfter(service, '11m');
  await expectAnswer(hook, eventId, { reason: 'REMOVED' });
});

test.each([
  ['NOT_SUBSCRIBED', { subscribedEvents: ['user.*'] }, { subscribedEvents: ['*'] }],
  ['FILTERED_OUT', { filter: 'payload.n > 1' }, { filter: null }],
])("%s is marked as inferred from today's settings", async (reason, before, after) => {
  const { hook, eventId } = await hookWithEvent(200, before);
  await expectAnswer(hook, eventId, { reason, isInferred: true, delivery: null });
  await service.api.updateWebhook(hook.id, after);
  await expectAnswer(hook, eventId, { reason: 'NOT_QUEUED', isInferred: true });
});

test('skipped or held while disabled, waiting for a recovery, and deleted', async () => {
  const skipper = await service.hook(200, { policy: 'mixed' });
  const { tenantId } = skipper;
  const holder = await service.hook(200, { tenantId });
  for (const { id } of [skipper, holder]) await disable(service, id);
  await service.advance('1s');
  const [, eventId] = await service.api.publishMany(tenantId, 2);
  await expectAnswer(skipper, eventId, { reason: 'DISABLED', at, delivery: null, isInferred: false });
  await expectAnswer(holder, eventId, { reason: 'DISABLED', at, delivery: { eventId } });

  await recover(service.api, holder.id, { ratePerSecond: 0.001 });
  await expectAnswer(holder, eventId, { reason: 'RECOVERING' });
  await service.api.mutate('deleteWebhook', { id: holder.id });
  await service.advance('1s');
  await expectAnswer(holder, await service.api.publish(tenantId), { reason: 'DELETED', at });
});

test('waiting until a time, and behind an earlier event', async () => {
  const { hook, eventId } = await hookWithEvent(500, { ordered: true });
  const answer = await expectAnswer(hook, eventId, { reason: 'BACKOFF' });
  expect(answer.at).toBe(answer.delivery.nextAttemptAt);
  await expectAnswer(hook, await service.api.publish(hook.tenantId), { reason: 'EARLIER_EVENT' });
});

test.each([
  ['SLOWED', (_, response) => void response.writeHead(429, { 'retry-after': '600' }).end(), {}],
  ['PROBING', 500, { policy: 'probing' }],
  ['RATE_LIMITED', 200, { ratePerSecond: 0.001 }],
  ['QUEUED', 500, {}],
])('%s, for an event after the first', async (reason, answer, input) => {
  const { hook } = await hookWithEvent(answer, input);
  await eventually(async () =>
    expect(await service.api.deliveries({ webhookId: hook.id })).toMatchObject([{ attemptCount: 1 }]),
  );
  hook.answer = () => {};
  await expectAnswer(hook, await service.api.publish(hook.tenantId), { reason });
});

test('paused by the operator', async () => {
  const pause = (isPaused) => service.deps.db.query('update setting set is_paused = $1', [isPaused]);
  await pause(true);
  const { hook, eventId } = await hookWithEvent(200);
  await expectAnswer(hook, eventId, { reason: 'PAUSED' });
  await pause(false);
  await drained(service, hook.id);
});

test("made after the event, or in another tenant, which that tenant's key cannot tell from a missing one", async () => {
  const eventId = await service.api.publish('early');
  await expectAnswer(await service.hook(200, { tenantId: 'early' }), eventId, { reason: 'MADE_AFTER_EVENT', at });
  const stranger = await service.hook();
  await expectAnswer(stranger, eventId, { reason: 'OTHER_TENANT' });
  const key = await service.api.withKey({ scopes: ['WEBHOOKS_READ'], tenantId: stranger.tenantId });
  expect(await whyNot(stranger.id, eventId, key)).toBeNull();
  expect(await whyNot(stranger.id, 'evt_missing', key)).toBeNull();
});
