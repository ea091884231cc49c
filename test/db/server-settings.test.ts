import { randomBytes } from 'node:crypto';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { createDatabase, query } from '../support/database.ts';
import { startTestService } from '../support/service.ts';
import { until } from '../support/until.ts';

let database: Awaited<ReturnType<typeof createDatabase>>;
let name: string;
beforeEach(async () => {
  database = await createDatabase();
  name = new URL(database.url).pathname.slice(1);
});
afterEach(() => database.drop());

/** Unlike a superuser, this owner of the database is held to its limit. */
async function urlWithLimit(connections: number) {
  const role = `limited_${randomBytes(4).toString('hex')}`;
  await query(database.url, `create role ${role} login connection limit ${connections}`);
  await query(database.url, `alter database ${name} owner to ${role}`);
  return Object.assign(new URL(database.url), { username: role }).href;
}

test("a database's own defaults make no difference", async () => {
  const defaults = {
    datestyle: 'SQL, DMY',
    intervalstyle: 'sql_standard',
    timezone: 'Asia/Kathmandu',
    default_transaction_isolation: 'serializable',
    extra_float_digits: '-10',
    bytea_output: 'escape',
    standard_conforming_strings: 'off',
    array_nulls: 'off',
    lock_timeout: '1ms',
    idle_session_timeout: '500ms',
  };
  const sql = Object.entries(defaults).map(([setting, value]) => `alter database ${name} set ${setting} = '${value}';`);
  await query(database.url, sql.join(''));
  const service = await startTestService({ databaseUrl: database.url });
  try {
    const hook = await service.hook(() => (hook.requests.length === 1 ? 500 : 200));
    await Promise.all(Array.from({ length: 20 }, () => service.api.publish(hook.tenantId)));
    await query(database.url, `select hookwright.publish('a', $1, $2)`, ['{"a":"\\\\"}', hook.tenantId]);
    const deliveries = async () => (await service.api.call('{ deliveries { nodes { finishedAt } } }')).nodes;
    await until(async () => {
      await service.advance('1s');
      return (await deliveries()).filter(({ finishedAt }) => finishedAt).length === 21;
    });
    for (const { finishedAt } of await deliveries()) {
      expect(Math.abs(Date.parse(finishedAt) - service.deps.clock.now())).toBeLessThan(3_600_000);
    }
    const { db, hot, listener } = service.deps;
    for (const session of [db, hot, listener]) {
      const values = `select current_setting('transaction_isolation') as isolation, interval '-1 day 2 hours' as span,
        timestamptz '2026-02-01 00:00Z' as time, 1234567.125::float8 as float, '\\n' as text, '{NULL}'::text[] as list`;
      expect(await session.query(values)).toMatchObject([
        { isolation: 'read committed', span: { days: -1, hours: 2 }, float: 1234567.125, text: '\\n', list: [null] },
      ]);
    }
    expect(service.logLines.filter((line) => /"level":("(warn|error)"|[45]0)/.test(line))).toEqual([]);
  } finally {
    await service.stop();
  }
});

test.each([
  [undefined, 12],
  [6, 6],
])('with databaseConnections %s, a burst of work needs no more than %i', async (databaseConnections, most) => {
  const service = await startTestService({ databaseUrl: await urlWithLimit(most), databaseConnections });
  try {
    const hooks = await Promise.all(Array.from({ length: 20 }, () => service.hook()));
    const { db, hot } = service.deps;
    await Promise.all([
      ...hooks.map(({ tenantId }) => service.api.publishMany(tenantId, 5)),
      ...hooks.flatMap(() => [db, hot].map((pool) => pool.query('select pg_sleep(0.05)'))),
    ]);
    await until(() => hooks.every(({ requests }) => requests.length === 5));
    expect(service.logLines.join('')).not.toMatch(/too many connections/);
  } finally {
    await service.stop();
  }
});

test('too few connections stop the start, with the numbers and the setting', async () => {
  await expect(startTestService({ databaseUrl: await urlWithLimit(8) })).rejects.toThrow(
    /gave only \d of the 12 connections.*HOOKWRIGHT_DATABASE_CONNECTIONS/,
  );
});

test('connections that run short later are named in the log', async () => {
  const databaseUrl = await urlWithLimit(12);
  const service = await startTestService({ databaseUrl }, { role: 'api' });
  try {
    await query(database.url, `alter role ${new URL(databaseUrl).username} connection limit 1`);
    await Promise.allSettled(Array.from({ length: 6 }, () => service.deps.hot.query('select pg_sleep(0.2)')));
    expect(service.logLines.join('')).toMatch(/gives no more connections.*HOOKWRIGHT_DATABASE_CONNECTIONS/);
  } finally {
    await service.stop();
  }
});
