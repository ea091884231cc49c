import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createDatabase, query } from '../support/database.ts';
import { gate } from '../support/gate.ts';
import { runCli, startProcess } from '../support/process.ts';
import { startReceiver } from '../support/receiver.ts';
import { eventually, until } from '../support/until.ts';
import { numbersIn, range } from './support.ts';

// The tests of this file follow on from each other, on two processes that share a database.
let database, receiver, one, other;

const count = async (from) => Number((await query(database.url, `select count(*) from hookwright.${from}`))[0].count);
const drained = () => eventually(async () => expect(await count('due')).toBe(0));

async function hook(answer, input = {}) {
  const endpoint = receiver.endpoint(answer);
  return Object.assign(endpoint, await one.api.createWebhook({ url: endpoint.url, ...input }));
}

/** Answers slowly enough for requests to overlap, and remembers how many did. */
function gauge() {
  let open = 0;
  const answer = async () => {
    answer.most = Math.max(answer.most, ++open);
    await sleep(20);
    open--;
    return 200;
  };
  answer.most = 0;
  return answer;
}

/** Webhooks under each kind of limit: enough of each that both processes are likely to own some. */
async function limitedWebhooks() {
  const several = (make) => Promise.all(range(4).map(make));
  const narrow = await several(() => hook(gauge(), { maxConcurrency: 3 }));
  const paced = await several(() => hook(200, { ratePerSecond: 10 }));
  const ordered = await several(() => hook(gauge(), { ordered: true }));
  const tenant = gauge();
  const tenantId = `capped-${narrow[0].id}`;
  await other.api.call(`mutation { saveTenant(id: "${tenantId}", input: { maxConcurrency: 5 }) { id } }`);
  const capped = await several(() => hook(tenant, { tenantId, maxConcurrency: 4 }));
  const all = [...narrow, ...paced, ...ordered, ...capped];
  let published = 0;

  return {
    async publish(api, events) {
      const inputs = range(events, published).map((n) => ({ payload: `{"n":${n}}` }));
      published += events;
      await Promise.all([...new Set(all.map((each) => each.tenantId))].map((id) => api.publishMany(id, inputs)));
    },
    async check() {
      await Promise.all(all.map((each) => each.received(published)));
      expect(all.map(({ requests }) => requests.length)).toEqual(all.map(() => published));
      expect(Math.max(...narrow.map(({ answer }) => answer.most))).toBe(3);
      expect(tenant.most).toBe(5);
      for (const { requests, answer } of ordered) {
        expect([answer.most, requests.flatMap(numbersIn)]).toEqual([1, range(published)]);
      }
      for (const { requests } of paced) {
        const seconds = requests.map(({ headers }) => headers['webhook-timestamp']);
        const busiest = Math.max(...seconds.map((second) => seconds.filter((same) => same === second).length));
        expect(busiest).toBeLessThanOrEqual(11);
      }
    },
  };
}

beforeAll(async () => {
  [database, receiver] = await Promise.all([createDatabase(), startReceiver()]);
  [one, other] = await Promise.all([startProcess(database.url, { args: ['--paused'] }), startProcess(database.url)]);
  await until(async () => (await count('worker')) === 2);
}, 90_000);

afterAll(async () => {
  await receiver.close();
  await Promise.all([one?.stop('SIGKILL'), other?.stop('SIGKILL')]);
  await database.drop();
});

test('--paused holds both processes, which then share one backlog and make each attempt once', async () => {
  const hooks = await Promise.all(range(24).map(() => hook(200, { tenantId: 'backlog' })));
  await other.api.publishMany('backlog', 25);
  await until(async () => (await count('lane')) === 24);
  expect(await query(database.url, 'select distinct worker_id from hookwright.lane')).toHaveLength(2);
  expect(hooks.flatMap(({ requests }) => requests)).toEqual([]);

  await other.api.call('mutation { resumeSending { isPaused } }');
  await drained();
  expect(hooks.map(({ requests }) => requests.length)).toEqual(hooks.map(() => 25));
  expect(await count('attempt')).toBe(24 * 25);
});

test('a process with the wrong master key refuses to start, says why, and harms nothing', async () => {
  const env = { DATABASE_URL: database.url, HOOKWRIGHT_MASTER_KEY: Buffer.alloc(32, 9).toString('base64'), PORT: '0' };
  const { code, stderr } = await runCli(['serve', '--dev', '--paused'], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('HOOKWRIGHT_MASTER_KEY')]);
  expect([await count('worker'), await count('setting where is_paused')]).toEqual([2, 0]);
  expect(await count(`webhook where status <> 'ACTIVE'`)).toBe(0);
}, 60_000);

test("concurrency, rate, a tenant's cap and order hold across two processes, and as one hands over on SIGTERM", async () => {
  const limited = await limitedWebhooks();
  const answer = gate();
  const held = await Promise.all(range(24).map(() => hook(answer, { tenantId: 'held', policy: 'persistent' })));
  await one.api.publish('held');
  await Promise.all(held.map((each) => each.received(1)));
  for (const { api } of [one, other, one]) await limited.publish(api, 8);

  const exited = one.stop();
  await until(() => count('worker where is_leaving'));
  await limited.publish(other.api, 8);
  await limited.check();
  expect(one.child.exitCode).toBeNull();

  answer.open();
  expect(await exited).toBe(0);
  await drained();
  expect(held.map(({ requests }) => requests.length)).toEqual(held.map(() => 1));
  expect(await count('attempt where error_code is not null')).toBe(0);
}, 60_000);
