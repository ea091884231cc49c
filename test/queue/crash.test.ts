import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { createDatabase, query } from '../support/database.ts';
import { gate } from '../support/gate.ts';
import { startProcess } from '../support/process.ts';
import { startReceiver } from '../support/receiver.ts';
import { until } from '../support/until.ts';
import { numbersIn, range, reaches } from './support.ts';

// Both tests wait out a lease in real time, so they run side by side.
const receiver = await startReceiver();
const cleanUps: (() => unknown)[] = [() => receiver.close()];

afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

async function start(...args: Parameters<typeof startProcess>) {
  const process = await startProcess(...args);
  cleanUps.push(() => process.stop());
  return process;
}

/** A webhook with six events, whose third request is in flight and waits for `answer`. */
async function interrupted(process, answer, input) {
  const endpoint = receiver.endpoint(() => (endpoint.requests.length === 3 ? answer() : 200));
  const webhook = await process.api.createWebhook({ url: endpoint.url, policy: 'persistent', ...input });
  await process.api.publishMany(webhook.tenantId, 6);
  await endpoint.received(3);
  await reaches(process, webhook, 'DELIVERED', 2 * (input.batchSize ?? 1));
  return { ...endpoint, ...webhook };
}

/** Returns what was sent, once every event is delivered with no attempt spent on the crash. */
async function carriedOn(process, hook) {
  await reaches(process, hook, 'DELIVERED', 6);
  expect(await process.api.deliveries({ webhookId: hook.id }, 'attemptCount')).toEqual(
    range(6).map(() => ({ attemptCount: 1 })),
  );
  return hook.requests.map(numbersIn).join(' ');
}

test.concurrent(
  'after kill -9, a new start on the same data folder repeats only the request in flight',
  async () => {
    const folder = await mkdtemp(join(tmpdir(), 'hookwright-crash-'));
    cleanUps.push(() => rm(folder, { recursive: true }));
    const options = { env: { HOOKWRIGHT_DATA_DIR: folder, HOOKWRIGHT_MASTER_KEY: undefined } };
    const first = await start(undefined, options);
    const hook = await interrupted(first, gate(), { format: 'BATCH', batchSize: 2, maxConcurrency: 1 });
    await first.stop('SIGKILL');
    expect(await carriedOn(await start(undefined, options), hook)).toBe('0,1 2,3 4,5 4,5');
    const [lost, again] = hook.requests.slice(2).map(({ headers, body }) => [headers['webhook-attempt-id'], body]);
    expect(again).toEqual(lost);
  },
  120_000,
);

test.concurrent(
  "after kill -9, another process takes over the dead one's work, in order",
  async () => {
    const database = await createDatabase();
    cleanUps.push(database.drop);
    const [one, other] = await Promise.all([start(database.url), start(database.url)]);
    const hasTwo = async (rows) => (await query(database.url, `select distinct ${rows}`)).length === 2;
    await until(() => hasTwo('id from hookwright.worker'));
    const answer = gate();
    const hooks = [];
    while (!(await hasTwo('worker_id from hookwright.lane'))) {
      hooks.push(await interrupted(one, answer, { ordered: true }));
    }
    await one.stop('SIGKILL');
    answer.open();
    const sent = await Promise.all(hooks.map((hook) => carriedOn(other, hook)));
    expect(new Set(sent)).toEqual(new Set(['0 1 2 3 4 5', '0 1 2 2 3 4 5']));
  },
  120_000,
);
