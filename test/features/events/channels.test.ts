import { expect, test } from '@jest/globals';
import { inSlices } from '../../../src/base/time-slices.ts';
import { Publication } from '../../../src/queue/publishing/publication.ts';
import { Route } from '../../../src/queue/publishing/routes.ts';
import { useService } from '../../support/service.ts';
import { ended, preview, recover } from '../recovery/support.ts';

const service = useService();

const queuedFor = async ({ id }: { id: string }) =>
  (await service.api.deliveries({ webhookId: id }, 'eventId')).map(({ eventId }) => eventId).sort();
const publishIn = (tenantId: string, lists: (string[] | null)[]) =>
  service.api.publishMany(
    tenantId,
    lists.map((channels) => ({ channels })),
  );

test('a webhook with channels gets the events that share one, once, and one without gets all', async () => {
  const all = await service.hook();
  const { tenantId } = all;
  const eu = await service.hook(200, { tenantId, channels: ['eu'] });
  const both = await service.hook(200, { tenantId, channels: ['eu', 'us'] });
  const otherType = await service.hook(200, { tenantId, channels: ['eu'], subscribedEvents: ['user.*'] });
  const filtered = await service.hook(200, { tenantId, channels: ['eu'], filter: 'has(payload.a)' });
  const ids = await publishIn(tenantId, [['eu'], ['eu', 'us'], ['us'], ['EU'], ['*'], [], null]);
  expect(await Promise.all([all, eu, both, otherType, filtered].map(queuedFor))).toEqual([
    ids,
    ids.slice(0, 2),
    ids.slice(0, 3),
    [],
    [],
  ]);
});

test("a change of a webhook's channels holds for the next event", async () => {
  const hook = await service.hook(200, { channels: ['eu'] });
  const [first] = await publishIn(hook.tenantId, [['eu'], ['us']]);
  await service.api.updateWebhook(hook.id, { channels: ['us'] });
  const [second] = await publishIn(hook.tenantId, [['us'], ['eu']]);
  expect(await queuedFor(hook)).toEqual([first, second]);
});

test('a channel is any text, and is stored as it is', async () => {
  const channels = ['NULL', 'a,b', '{"c"}', '\\', ' d ', "é😀'", '"'.repeat(255)];
  const hook = await service.hook(200, { channels: ['a,b'] });
  const [id] = await publishIn(hook.tenantId, [[...channels, 'NULL']]);
  expect(await service.api.call('query ($id: ID!) { event(id: $id) { channels } }', { id })).toEqual({ channels });
  expect(await queuedFor(hook)).toEqual([id]);
  await expect(publishIn('t', [['']])).rejects.toThrow('channels[0]: is empty');
  await expect(publishIn('t', [[...'abcdefghijk']])).rejects.toThrow('channels: has 11 entries');
});

test('recovery, its preview and whyNot go by the channels of today', async () => {
  const hook = await service.hook(200, { channels: ['eu'] });
  const [us, asia, none] = await publishIn(hook.tenantId, [['us'], ['asia'], []]);
  const whyNot = (eventId: string) =>
    service.api.call(`{ whyNot(webhookId: "${hook.id}", eventId: "${eventId}") { reason message } }`);
  expect((await preview(service.api, hook.id)).total).toBe(0);

  await service.api.updateWebhook(hook.id, { channels: ['us'] });
  expect((await whyNot(us!)).reason).toBe('NOT_QUEUED');
  expect(await whyNot(asia!)).toEqual({
    reason: 'OTHER_CHANNEL',
    message: expect.stringContaining('["us"], and the event has ["asia"]'),
  });
  expect((await whyNot(none!)).reason).toBe('OTHER_CHANNEL');
  expect(await preview(service.api, hook.id)).toEqual({ total: 1, isEstimate: false });
  expect(await ended(service, (await recover(service.api, hook.id)).id)).toMatchObject({ total: 1, queued: 1 });
  expect(await queuedFor(hook)).toEqual([us]);
});

test('channels keep no operational event from a webhook that subscribes to it, nor from its recovery', async () => {
  const subscriber = await service.hook(200, { channels: ['eu'], subscribedEvents: ['hookwright.*'] });
  const { tenantId } = subscriber;
  const later = await service.hook(200, { tenantId, channels: ['eu'] });
  await service.hook(410, { tenantId });
  await service.api.publish(tenantId);
  const [request] = await subscriber.received(1);
  expect(await queuedFor(later)).toEqual([]);

  await service.api.updateWebhook(later.id, { subscribedEvents: ['hookwright.*'] });
  expect((await preview(service.api, later.id)).total).toBeGreaterThan(0);
  await ended(service, (await recover(service.api, later.id)).id);
  expect(await queuedFor(later)).toContain(request!.headers['webhook-id']);
});

test("among 10,000 webhooks of a channel each, a full batch reaches only its channels' own", async () => {
  const webhooks = Array.from({ length: 10_000 }, (_, n) => ({
    id: `whk_${n}`,
    tenantId: 't',
    patterns: '*',
    channels: [`c${n}`],
    filter: null,
    policyName: null,
    ordered: false,
    disabledAt: null,
  }));
  const route = new Route({ id: 't', revision: 1, policyName: null }, { revision: 0, types: new Set() }, [], webhooks);
  const wanted = webhooks.slice(0, 1000);
  const event = {
    tenantId: 't',
    type: 'a',
    payload: '{}',
    idempotencyKey: null,
    orderingKey: null,
    messageId: null,
    traceparent: null,
  };
  const publication = new Publication(wanted.map(({ channels }) => ({ ...event, channels })));
  await inSlices('t', publication.route(new Map([['t', route]])));
  expect(publication.receivers).toEqual(wanted.map((webhook) => [webhook]));
});
