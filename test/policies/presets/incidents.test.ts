import { expect, test } from '@jest/globals';
import { ms, noticesOf, reaches, settled, useStillService } from '../../queue/support.ts';
import { gate } from '../../support/gate.ts';
import { deliver, failTimes } from './support.ts';

const service = useStillService({
  policies: { terminal: { responses: { use: 'status-rules', terminal: [400] } } },
});

const nowMs = () => service.deps.clock.now();

async function reEnable({ id }) {
  await service.api.mutate('disable', { webhookId: id });
  await service.api.mutate('enable', { webhookId: id });
}

async function succeed(hook) {
  hook.answer = 200;
  await deliver(service, hook);
  hook.answer = 500;
}

test('an incident opens at a failed attempt, and any success closes it', async () => {
  const hook = await service.hook(500);
  const failingSince = service.now().toISOString();
  await failTimes(service, hook);
  await service.advance('1m');
  await failTimes(service, hook);
  expect(await service.api.webhook(hook.id)).toMatchObject({ status: 'FAILING', failingSince });
  await succeed(hook);
  expect(await service.api.webhook(hook.id)).toMatchObject({ status: 'ACTIVE', failingSince: null });
});

test('a delivery that fails for good meets afterAttempts at once', async () => {
  const hook = await service.hook(400, { policy: 'terminal' });
  await deliver(service, hook);
  expect(await noticesOf(service, hook, nowMs())).toEqual([['FAILING', 0]]);
});

test('standard is disabled only by a third failing delivery, with the last status in the notice', async () => {
  const hook = await service.hook(502);
  await failTimes(service, hook, 3);
  await service.advance('5d');
  await failTimes(service, hook, 3);
  expect((await service.api.webhook(hook.id)).status).toBe('FAILING');
  expect(await deliver(service, hook)).toMatchObject({ status: 'ATTEMPTING', waitingFor: 'ENABLE' });
  const { nodes } = await service.api.call(
    `{ notices(filter: { webhookId: "${hook.id}" }) { nodes { kind message } } }`,
  );
  expect(nodes).toContainEqual({ kind: 'DISABLED', message: expect.stringContaining('502') });
});

test('the cooldown of standard holds although a success has come between', async () => {
  const hook = await service.hook(500);
  const startMs = nowMs();
  for (const by of [0, ms('24h') - 1, 1]) {
    await service.advance(by);
    await failTimes(service, hook, 4);
    await succeed(hook);
  }
  expect(await noticesOf(service, hook, startMs)).toEqual([
    ['FAILING', 0],
    ['RECOVERED', 0],
    ['FAILING', ms('24h')],
    ['RECOVERED', ms('24h')],
  ]);
});

test('persistent notifies again after 4d or a success, and enabling brings neither forward', async () => {
  const hook = await service.hook(500, { policy: 'persistent' });
  const startMs = nowMs();
  for (const by of [0, ms('4d') - 1, 1]) {
    await service.advance(by);
    await failTimes(service, hook, 3);
    await reEnable(hook);
  }
  await service.advance('1m');
  await succeed(hook);
  await failTimes(service, hook, 3);
  expect(await noticesOf(service, hook, startMs)).toEqual([0, ms('4d'), ms('4d1m')].map((at) => ['FAILING', at]));
});

test('after enabling, one failure opens a new incident and disables nothing', async () => {
  const hook = await service.hook(500, { policy: 'persistent' });
  await deliver(service, hook);
  await service.advance('3d');
  expect(await settled(service, hook)).toMatchObject([{ attemptCount: 2, waitingFor: 'ENABLE' }]);

  await service.advance('1h');
  await service.api.mutate('enable', { webhookId: hook.id });
  expect(await settled(service, hook)).toMatchObject([{ attemptCount: 3, waitingFor: 'BACKOFF' }]);
  expect(await service.api.webhook(hook.id)).toMatchObject({
    status: 'FAILING',
    failingSince: service.now().toISOString(),
  });
});

test('a 410 from a URL that has been replaced meanwhile disables nothing', async () => {
  const answer = gate();
  const hook = await service.hook(answer);
  await service.api.publish(hook.tenantId);
  await hook.received(1);
  await service.api.updateWebhook(hook.id, { url: service.receiver.endpoint().url });
  answer.open(410);
  expect(await settled(service, hook)).toMatchObject([{ responseStatus: 410, waitingFor: 'BACKOFF' }]);
  await service.advance('5s');
  await reaches(service, hook, 'DELIVERED');
});

test('a 410 stops the backlog, and each delivery is halted once it has been held for 30d', async () => {
  const hook = await service.hook(410, { maxConcurrency: 1 });
  await service.api.publishMany(hook.tenantId, 5);
  await settled(service, hook);
  await service.advance('1d');
  await service.api.publish(hook.tenantId);
  await service.advance('29d');
  await reaches(service, hook, 'FAILED', 5);
  const deliveries = await settled(service, hook);
  expect(deliveries[0].attempts.at(-1)).toMatchObject({ errorCode: 'HALTED', error: expect.stringContaining('30d') });
  expect(deliveries[5].waitingFor).toBe('ENABLE');
  expect(hook.requests).toHaveLength(1);
});
