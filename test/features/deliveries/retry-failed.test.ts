import { beforeAll, expect, test } from '@jest/globals';
import { useService } from '../../support/service.ts';
import { until } from '../../support/until.ts';

const service = useService();

const NONE = { retried: 0, sentAgain: 0, beforeSince: 0, beforeResendWindow: 0, filteredOut: 0 };

function preview(webhookId: string, since?: Date) {
  return service.api.call(
    `query ($webhookId: ID!, $since: DateTime) {
      retryFailedPreview(webhookId: $webhookId, since: $since) { ${Object.keys(NONE).join()} }
    }`,
    { webhookId, since },
  );
}

const retryFailed = (webhookId: string) => service.api.mutate('retryFailed', { webhookId }, 'retried');
const stats = (filter = '{}') => service.api.call(`{ stats(filter: ${filter}) { attempts failed stillFailed } }`);

/** The webhook's deliveries, once all have finished. */
function finished(webhookId: string) {
  return until(async () => {
    const deliveries = await service.api.deliveries({ webhookId });
    return deliveries.every(({ finishedAt }) => finishedAt) && deliveries;
  });
}

async function failing(events: number) {
  const hook = await service.hook(404, { policy: 'once' });
  await service.api.publishMany(hook.tenantId, events);
  return { hook, failed: await finished(hook.id) };
}

async function replay({ id, webhookId }: { id: string; webhookId: string }) {
  await service.api.mutate('replay', { deliveryId: id });
  await finished(webhookId);
}

beforeAll(() => {
  const definition = JSON.stringify({ responses: { use: 'status-rules', terminal: [404] }, resendWithin: '7d' });
  return service.api.mutate('savePolicy', { name: 'once', definition }, 'version');
});

test('an erased tenant leaves the figures of the whole service', async () => {
  const [{ hook }] = await Promise.all([failing(3), failing(2)]);
  await until(async () => (await stats()).attempts === 5);
  await service.api.mutate('eraseTenant', { id: hook.tenantId });
  await until(async () => !(await service.api.call(`{ tenant(id: "${hook.tenantId}") { id } }`)));
  expect(await stats()).toEqual({ attempts: 2, failed: 2, stillFailed: 2 });
});

test('an event is retried once, and not at all if its replay has arrived', async () => {
  const { hook, failed } = await failing(3);
  await replay(failed[0]);
  hook.answer = 200;
  await replay(failed[1]);
  const ofHook = `{ webhookId: "${hook.id}" }`;
  expect(await stats(ofHook)).toMatchObject({ stillFailed: 2 });
  expect(await preview(hook.id)).toEqual({ ...NONE, retried: 2, sentAgain: 2 });

  expect(await retryFailed(hook.id)).toEqual({ retried: 2 });
  const arrived = (await finished(hook.id)).filter(({ status }) => status === 'DELIVERED');
  expect(arrived.map(({ eventId }) => eventId).sort()).toEqual(failed.map(({ eventId }) => eventId).sort());
  expect(await stats(ofHook)).toMatchObject({ stillFailed: 0 });
});

test('a replay that fails after the first delivery arrived is retried', async () => {
  const hook = await service.hook(200, { policy: 'once' });
  await service.api.publish(hook.tenantId);
  const [delivered] = await finished(hook.id);
  hook.answer = 404;
  await replay(delivered);
  expect(await retryFailed(hook.id)).toEqual({ retried: 1 });
});

test('the preview says what the time and the resend window leave out', async () => {
  const { hook } = await failing(2);
  await service.advance('1h');
  expect(await preview(hook.id, service.now())).toEqual({ ...NONE, beforeSince: 2 });
  await service.advance('7d');
  expect(await preview(hook.id)).toEqual({ ...NONE, beforeResendWindow: 2 });
  expect(await retryFailed(hook.id)).toEqual({ retried: 0 });
});
