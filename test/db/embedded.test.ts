import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach, expect, test } from '@jest/globals';
import { findEmbeddedPostgres, startEmbeddedPostgres } from '../../src/db/embedded/index.ts';
import { query } from '../support/database.ts';

const scratch = await mkdtemp(join(tmpdir(), 'hookwright-embedded-'));
// Too long for a socket, and awkward for a shell, a URL and a list of folders.
const dataDir = join(scratch, `it's "my" data, 100% é`, 'x'.repeat(100));
const cleanUps: (() => unknown)[] = [];

async function start() {
  const postgres = await startEmbeddedPostgres({ dataDir, settings: { shared_buffers: '16MB' } });
  cleanUps.push(postgres.stop);
  return postgres;
}

afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));
afterAll(() => rm(scratch, { recursive: true }));

test('of two first starts at once, after one that was cut short, one is refused and one serves', async () => {
  await mkdir(join(dataDir, 'postgres', 'draft-cut-short'), { recursive: true });
  const results = await Promise.allSettled([start(), start()]);
  expect(results.filter((result) => result.status === 'rejected')).toMatchObject([
    { reason: { message: expect.stringContaining('Another Hookwright process') } },
  ]);
  expect(await query((await findEmbeddedPostgres(dataDir))!, 'select 1 as one')).toEqual([{ one: 1 }]);
  expect(await readdir(join(dataDir, 'postgres'))).toEqual(['data']);
});

test('the server is durable and private, and can be found only while it runs', async () => {
  const { url, directory, stop } = await start();
  const names = ['fsync', 'listen_addresses', 'server_encoding'];
  const rows = await query(url, 'select setting from pg_settings where name = any($1) order by name', [names]);
  expect(rows.map((row) => row.setting)).toEqual(['on', '', 'UTF8']);
  for (const folder of [dirname(directory), new URL(url).searchParams.get('host')!]) {
    expect((await stat(folder)).mode & 0o777).toBe(0o700);
  }
  expect(await findEmbeddedPostgres(dataDir)).toBe(url);
  await stop();
  expect(await findEmbeddedPostgres(dataDir)).toBeNull();
  expect(await findEmbeddedPostgres(join(scratch, 'nowhere'))).toBeNull();
});

test("it ignores signals to its owner's group, ends when its owner is killed, and starts again at once", async () => {
  const script = fileURLToPath(new URL('embedded-process.ts', import.meta.url));
  const owner = spawn(process.execPath, ['--import', '@swc-node/register/esm-register', script, dataDir], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  cleanUps.push(() => owner.kill('SIGKILL'));
  await once(owner.stdout, 'data');
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.kill(-owner.pid!, signal);
    await once(owner.stdout, 'data');
  }
  await query((await findEmbeddedPostgres(dataDir))!, `create table note as select 'kept' as text`);
  owner.kill('SIGKILL');
  expect(await query((await start()).url, 'table note')).toEqual([{ text: 'kept' }]);
});

test('a stale lock does not stop it, though its pid now belongs to another process', async () => {
  const { directory, stop } = await start();
  const lockFile = join(directory, 'postmaster.pid');
  const lock = await readFile(lockFile, 'utf8');
  await stop();
  const { uid, gid } = await stat(directory);
  const stranger = spawn('cat', { uid, gid, cwd: '/' });
  cleanUps.push(() => stranger.kill());
  await writeFile(lockFile, lock.replace(/^\d+/, String(stranger.pid)));
  await chown(lockFile, uid, gid);
  expect(await query((await start()).url, 'select 1 as one')).toEqual([{ one: 1 }]);
});

test('a server that is killed comes back with its data', async () => {
  const { url, directory } = await start();
  await query(url, `create table survivor as select 'kept' as text`);
  process.kill(parseInt(await readFile(join(directory, 'postmaster.pid'), 'utf8')), 'SIGKILL');
  let rows;
  while (!rows) rows = await query(url, 'table survivor').catch(() => sleep(50));
  expect(rows).toEqual([{ text: 'kept' }]);
});

test("a failure to start is reported in Postgres's own words", async () => {
  await expect(startEmbeddedPostgres({ dataDir, settings: { work_mem: 'plenty' } })).rejects.toThrow(/work_mem/);
});
