import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import pg from 'pg';
import { createDatabase, query } from '../support/database.ts';
import { MASTER_KEY } from '../support/keys.ts';
import { freePort } from '../support/ports.ts';
import { createServerFolder, startPostgres, type Postgres } from '../support/postgres.ts';
import { runCli } from '../support/process.ts';
import { startTestService } from '../support/service.ts';
import { until } from '../support/until.ts';

let postgres: Postgres;
const cleanUps: (() => Promise<unknown>)[] = [];

beforeEach(async () => {
  postgres = await startPostgres();
  cleanUps.push(postgres.stop);
});

afterEach(async () => {
  while (cleanUps.length > 0) await cleanUps.pop()!();
});

/** A `pgbouncer` from PATH in front of the test's Postgres. Returns its URL. */
async function startPooler(settings: Record<string, string | number>) {
  const folder = await createServerFolder();
  cleanUps.push(folder.remove);
  const port = await freePort();
  const all = { listen_addr: '127.0.0.1', listen_port: port, unix_socket_dir: '', auth_type: 'any', ...settings };
  const lines = [
    '[databases]',
    `postgres = host=127.0.0.1 port=${postgres.port} user=postgres`,
    '[pgbouncer]',
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ];
  const ini = await folder.write('pgbouncer.ini', lines.join('\n'));
  const child = spawn('pgbouncer', [ini], { ...folder.account, cwd: '/', stdio: 'ignore' });
  await once(child, 'spawn');
  const closed = once(child, 'close');
  cleanUps.push(() => (child.kill('SIGKILL'), closed));
  const url = `postgresql://postgres@127.0.0.1:${port}/postgres`;
  await until(() => query(url, 'select').catch(() => false));
  return url;
}

/** What an application would find on each of the pooler's server connections, which it holds all at once. */
async function sessionsBehind(url: string, count: number) {
  const clients = await Promise.all(Array.from({ length: count }, () => new pg.Client(url).connect()));
  const sessions = [];
  for (const client of clients) {
    await client.query('begin');
    const { rows } = await client.query(
      `select pg_backend_pid() as pid, array(select name || '=' || setting from pg_settings
           where name not like 'plpgsql.%' order by name) as settings,
         array(select pg_listening_channels()) as channels, array(select name from pg_prepared_statements) as prepared`,
    );
    sessions.push(rows[0]);
  }
  for (const client of clients) await client.query('commit').then(() => client.end());
  return sessions.sort((one, other) => one.pid - other.pid);
}

const SHARED_SESSIONS = /pooler in transaction or statement mode.*session mode/;

test.each([{ default_pool_size: 1 }, { default_pool_size: 4 }, { default_pool_size: 4, server_round_robin: 1 }])(
  'transaction mode with %j is refused, and nothing is left behind',
  async (settings) => {
    const url = await startPooler({ pool_mode: 'transaction', ...settings });
    const before = await sessionsBehind(url, settings.default_pool_size);
    await expect(startTestService({ databaseUrl: url })).rejects.toThrow(SHARED_SESSIONS);
    const { stderr } = await runCli(['migrate'], { env: { DATABASE_URL: url, HOOKWRIGHT_MASTER_KEY: MASTER_KEY } });
    expect(stderr).toMatch(SHARED_SESSIONS);
    expect(await sessionsBehind(url, settings.default_pool_size)).toEqual(before);
    expect(await query(postgres.url, `select from pg_namespace where nspname = 'hookwright'`)).toEqual([]);
  },
);

test('statement mode is refused', async () => {
  const databaseUrl = await startPooler({ pool_mode: 'statement' });
  await expect(startTestService({ databaseUrl })).rejects.toThrow(SHARED_SESSIONS);
});

test('session mode with 15 connections carries a busy service and a command', async () => {
  const databaseUrl = await startPooler({ pool_mode: 'session', default_pool_size: 15 });
  const service = await startTestService({ databaseUrl });
  cleanUps.push(service.stop);
  const hooks = await Promise.all(Array.from({ length: 30 }, () => service.hook()));
  const { db, hot } = service.deps;
  await Promise.all(hooks.flatMap(() => [db, hot].map((pool) => pool.query('select pg_sleep(0.05)'))));
  await Promise.all(hooks.map(({ tenantId }) => service.api.publishMany(tenantId, 5)));
  await until(() => hooks.every(({ requests }) => requests.length === 5));
  const env = { DATABASE_URL: databaseUrl, HOOKWRIGHT_MASTER_KEY: MASTER_KEY };
  for (const command of [['doctor'], ['keys', 'list']])
    expect(await runCli(command, { env })).toMatchObject({ code: 0 });
});

test.each([{ default_pool_size: 8 }, { max_client_conn: 8 }])('session mode with %j is too small', async (settings) => {
  const databaseUrl = await startPooler({ pool_mode: 'session', ...settings });
  await expect(startTestService({ databaseUrl })).rejects.toThrow(/gave only \d of the 12 connections/);
  const service = await startTestService({ databaseUrl, databaseConnections: 7 });
  await service.stop();
});

test('an outbox is installed and relayed through transaction mode, and nothing is left behind', async () => {
  const url = await startPooler({ pool_mode: 'transaction', default_pool_size: 2 });
  const before = await sessionsBehind(url, 2);
  expect(await runCli(['outbox', 'install', '--database-url', url])).toMatchObject({ code: 0 });
  const database = await createDatabase();
  cleanUps.push(database.drop);
  const service = await startTestService({ databaseUrl: database.url, outboxUrls: [url] });
  try {
    const hook = await service.hook();
    await query(url, `select hookwright.publish('a', '{}', $1) from generate_series(1, 10)`, [hook.tenantId]);
    await until(() => hook.requests.length === 10);
  } finally {
    await service.stop();
  }
  expect(await sessionsBehind(url, 2)).toEqual(before);
});
