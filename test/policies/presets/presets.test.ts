import net from 'node:net';
import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { letSenderRun, ms, noticesOf, reaches, settled, useStillService, withHeaders } from '../../queue/support.ts';
import { deliver, failTimes, forEachPreset, runOut, sideBySide } from './support.ts';

let random = 0.5;
const dialled = new Set();
const service = useStillService(
  {},
  {
    random: () => random,
    transport: {
      resolve: async () => ['192.0.2.1'],
      connect: (address, port) => (dialled.add(address), net.connect(port, '127.0.0.1')),
    },
  },
);

const nowMs = () => service.deps.clock.now();
const durations = (text) => text.split(' ').map(ms);
const gapsOf = ({ attempts }) =>
  attempts.slice(1).map(({ createdAt }, i) => Date.parse(createdAt) - Date.parse(attempts[i].createdAt));
const waitOf = ({ nextAttemptAt }) => Date.parse(nextAttemptAt) - nowMs();
const row = (standard, strict, steady, persistent, doubling) => ({ standard, strict, steady, persistent, doubling });
const all = (value) => row(value, value, value, value, value);

describe('one event to a receiver that always answers 500', () => {
  let run, startMs, deliveries;
  const of = (read) => forEachPreset((name) => read(deliveries[name]));
  const elapsedAt = (name, number) => Date.parse(deliveries[name].attempts[number - 1].createdAt) - startMs;

  beforeAll(async () => {
    run = await sideBySide(service, 500);
    startMs = nowMs();
    await run.each((hook) => service.api.publish(hook.tenantId));
    await runOut(service, Object.values(run.hooks));
    deliveries = await run.each(async (hook) => (await settled(service, hook))[0]);
  });

  test('fails after its attempts, each one request', async () => {
    expect(await of(({ status }) => status)).toEqual(all('FAILED'));
    expect(await of(({ attemptCount }) => attemptCount)).toEqual(row(10, 5, 6, 11, 8));
    expect(await run.each(({ requests }) => requests.length)).toEqual(row(10, 5, 6, 11, 8));
  });

  test('waits its delays', async () => {
    expect(await of(gapsOf)).toEqual({
      standard: durations('5s 5m 30m 2h 5h 10h 14h 20h 24h'),
      strict: durations('30s 2m 10m 1h'),
      steady: durations('30s 2m 10m 1h 6h'),
      persistent: durations('5m 30m 2h 5h 12h 12h 12h 12h 12h 12h'),
      doubling: durations('30s 1m 2m 4m 8m 16m 32m'),
    });
    // Eight attempts never reach the cap, so only the definition shows it.
    const { policy } = await service.api.webhook(run.hooks.doubling.id, 'policy { definition }');
    expect(JSON.parse(policy.definition).backoff.max).toBe('6h');
  });

  test('names the policy in every decision', async () => {
    const names = await of(({ attempts }) => [...new Set(attempts.map(({ decision }) => decision.policyName))].join());
    expect(names).toEqual(row('standard', 'strict', 'steady', 'persistent', 'doubling'));
  });

  test('raises its notices', async () => {
    expect(await run.each((hook) => noticesOf(service, hook, startMs))).toEqual({
      ...all([]),
      // A notice by time comes when the clock first stops 24 hours or more after the last notice or the first failure.
      standard: durations('35m5s 31h35m 55h35m 79h35m').map((at) => ['FAILING', at]),
      steady: [['FAILING', ms('31h35m')]],
      persistent: [
        ['FAILING', ms('35m')],
        ['DISABLED', ms('3d7h35m')],
      ],
    });
  });

  test('persistent is disabled by attempt 11, and not by attempt 10', async () => {
    expect([3, 10, 11].map((number) => elapsedAt('persistent', number))).toEqual(durations('35m 2d19h35m 3d7h35m'));
    expect(await service.api.webhook(run.hooks.persistent.id, 'status disabledBy disabledAt')).toEqual({
      status: 'DISABLED',
      disabledBy: 'POLICY',
      disabledAt: deliveries.persistent.finishedAt,
    });
  });

  test('steady ends after 7h 12m 30s, and doubling after 63m 30s', () => {
    expect([elapsedAt('steady', 6), elapsedAt('doubling', 8)]).toEqual(durations('7h12m30s 63m30s'));
  });
});

test.each([
  [0, '4.5s'],
  [1 - 1e-9, '5.5s'],
])('only standard has jitter: a draw of %d gives %s', async (draw, standard) => {
  random = draw;
  const { each } = await sideBySide(service, 500);
  const waits = await each(async (hook) => waitOf(await deliver(service, hook))).finally(() => (random = 0.5));
  expect(waits).toEqual(row(...durations(`${standard} 30s 30s 5m 30s`)));
});

test('each request is given the timeout of its preset', async () => {
  const { each } = await sideBySide(service, 200);
  const send = jest.spyOn(service.deps.transport, 'send');
  const timeouts = await each(async (hook) => {
    const { id } = await deliver(service, hook);
    return send.mock.calls.find(([{ headers }]) => headers['webhook-delivery-id'] === id)[0].timeoutMs;
  }).finally(() => send.mockRestore());
  expect(timeouts).toEqual(row(...durations('15s 10s 10s 30s 10s')));
});

test.each([
  [200, all('DELIVERED')],
  [299, all('DELIVERED')],
  [300, all('ATTEMPTING')],
  ...[400, 408, 410, 429, 499].map((status) => [status, { ...all('ATTEMPTING'), strict: 'FAILED' }]),
])('the status %i', async (status, expected) => {
  const { each } = await sideBySide(service, status);
  expect(await each(async (hook) => (await deliver(service, hook)).status)).toEqual(expected);
  expect(await each(async ({ id }) => (await service.api.webhook(id)).status === 'DISABLED')).toEqual({
    ...all(false),
    standard: status === 410,
  });
});

test('a redirect fails and is not followed', async () => {
  const elsewhere = service.receiver.endpoint();
  const { each } = await sideBySide(service, withHeaders(307, { location: elsewhere.url }));
  expect(await each(async (hook) => (await deliver(service, hook)).attempts[0].errorCode)).toEqual(all('REDIRECT'));
  expect(elsewhere.requests).toEqual([]);
});

test('a failing delivery does not hold up later events', async () => {
  const { each } = await sideBySide(service, ({ body }) => (body.includes('bad') ? 500 : 200), { maxConcurrency: 1 });
  await each((hook) => deliver(service, hook, { type: 'bad' }));
  expect(await each(async (hook) => (await deliver(service, hook)).status)).toEqual(all('DELIVERED'));
});

test.each([
  ['600', '10m'],
  ['7200', '1h'],
  ['1', '5s'],
])('only standard heeds Retry-After: %s gives %s', async (seconds, standard) => {
  const { each } = await sideBySide(service, withHeaders(503, { 'retry-after': seconds }));
  const waits = await each(async (hook) => waitOf(await deliver(service, hook)));
  expect(waits).toEqual(row(...durations(`${standard} 30s 30s 5m 30s`)));
});

test('a blocked address is terminal only under doubling', async () => {
  const url = service.receiver.origin.replace('127.0.0.1', 'blocked.test');
  const { each } = await sideBySide(service, 200, { url });
  const results = await each(async (hook) => {
    const { status, attempts } = await deliver(service, hook);
    return [status, attempts[0].errorCode];
  });
  expect(results).toEqual({ ...all(['ATTEMPTING', 'BLOCKED_ADDRESS']), doubling: ['FAILED', 'BLOCKED_ADDRESS'] });
  expect(dialled).not.toContain('192.0.2.1');
});

test('the log keeps the start of a response', async () => {
  const { each } = await sideBySide(service, (_, response) => void response.end('é'.repeat(3000)));
  const lengths = await each(async (hook) => (await deliver(service, hook)).attempts[0].responseBody.length);
  expect(lengths).toEqual(row(2000, 1000, 2000, 2000, 2000));
});

test('an incident raises notices and disables at its age, to the millisecond', async () => {
  const { each } = await sideBySide(service, 500);
  const startMs = nowMs();
  const edges = durations('1h 24h 25h 3d 5d 7d').flatMap((at) => [at - 1, at]);
  for (const at of [0, ...edges, ms('20d')]) {
    await service.advance(startMs + at - nowMs());
    await each(async (hook) => {
      await service.api.publish(hook.tenantId);
      for (const { id, finishedAt } of await settled(service, hook, 'id finishedAt')) {
        if (!finishedAt) await service.api.mutate('cancelDelivery', { deliveryId: id });
      }
    });
  }
  expect(await each((hook) => noticesOf(service, hook, startMs))).toEqual({
    ...all([]),
    standard: [
      ...[ms('1h'), ms('25h'), ms('3d') - 1, ms('5d') - 1].map((at) => ['FAILING', at]),
      ['DISABLED', ms('5d')],
    ],
    steady: [
      ['FAILING', ms('24h')],
      ['DISABLED', ms('7d')],
    ],
    persistent: [['DISABLED', ms('3d')]],
  });
  expect(await each(async ({ id }) => (await service.api.webhook(id)).status)).toEqual(
    row('DISABLED', 'FAILING', 'DISABLED', 'DISABLED', 'FAILING'),
  );
});

test('only standard announces a recovery', async () => {
  const { each } = await sideBySide(service, 500);
  await each((hook) => failTimes(service, hook));
  await service.advance('24h');
  await each((hook) => failTimes(service, hook, 3));
  await each((hook) => deliver(service, Object.assign(hook, { answer: 200 })));
  expect(await each(async (hook) => (await noticesOf(service, hook, 0)).map(([kind]) => kind))).toEqual(
    row(['FAILING', 'RECOVERED'], [], ['FAILING'], ['FAILING'], []),
  );
});

test('while disabled, waiting deliveries and new events are held, skipped or failed', async () => {
  const { each } = await sideBySide(service, 500);
  const statuses = () =>
    each(async (hook) =>
      (await settled(service, hook)).map((one) => one.waitingFor ?? one.attempts.at(-1).errorCode ?? one.status),
    );
  await each(async (hook) => {
    await deliver(service, hook);
    await service.api.mutate('disable', { webhookId: hook.id });
    await service.api.publish(hook.tenantId);
    hook.answer = 200;
  });
  await service.advance('1h');
  await letSenderRun(service);
  expect(await statuses()).toEqual(row(['ENABLE', 'ENABLE'], ['HALTED'], ['ENABLE'], ['ENABLE'], ['HALTED', 'HALTED']));
  expect(await each(({ requests }) => requests.length)).toEqual(all(1));
  const stored = await each(({ tenantId }) =>
    service.api.call(`{ events(filter: { tenantId: "${tenantId}" }) { nodes { id } } }`),
  );
  expect(stored).toEqual(all({ nodes: [expect.anything(), expect.anything()] }));

  await each(({ id }) => service.api.mutate('enable', { webhookId: id }));
  expect(await statuses()).toEqual(
    row(['DELIVERED', 'DELIVERED'], ['HALTED'], ['DELIVERED'], ['DELIVERED'], ['HALTED', 'HALTED']),
  );
});

test('only standard probes: after 50 failures, one attempt every 10s', async () => {
  const { hooks, each } = await sideBySide(service, 500, { maxConcurrency: 1 });
  const sent = () => each(({ requests }) => requests.length);
  await each(({ tenantId }) => service.api.publishMany(tenantId, 55));
  await each((hook) => reaches(service, hook, 'ATTEMPTING', hook === hooks.standard ? 50 : 55));
  await service.advance(ms('10s') - 1);
  await letSenderRun(service);
  expect(await sent()).toEqual(row(50, 55, 55, 55, 55));

  await service.advance(1);
  await reaches(service, hooks.standard, 'ATTEMPTING', 51);
  await letSenderRun(service);
  expect(await sent()).toEqual(row(51, 55, 55, 55, 55));
  await each(({ id }) => service.api.mutate('deleteWebhook', { id }));
});

test('only persistent has a resend window, of 7d from the last failure', async () => {
  const { each } = await sideBySide(service, 500);
  await each(async (hook) => {
    for (let count = 0; count < 2; count++) await failTimes(service, hook);
    hook.answer = 200;
  });
  const retry = (index) =>
    each(async (hook) => {
      const { id } = (await settled(service, hook))[index];
      return service.api.mutate('retry', { deliveryId: id }, 'cycle').catch(({ code }) => code);
    });
  await service.advance('7d');
  expect(await retry(0)).toEqual(all({ cycle: 2 }));
  await service.advance(1);
  expect(await retry(1)).toEqual({ ...all({ cycle: 2 }), persistent: 'CONFLICT' });
});
