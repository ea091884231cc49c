import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { rotateMasterKey } from '../../src/cli/database/rotate.ts';
import { resolveConfig } from '../../src/config/index.ts';
import { Database } from '../../src/db/database.ts';
import { fingerprintInUse, reseal } from '../../src/db/master-key.ts';
import { promoteMasterKey, stageMasterKey, Vault } from '../../src/secrets/index.ts';
import { createLog } from '../../src/server/log.ts';
import { createDatabase } from '../support/database.ts';
import { MASTER_KEY } from '../support/keys.ts';
import { runCli, startProcess } from '../support/process.ts';
import { startReceiver } from '../support/receiver.ts';
import { until } from '../support/until.ts';
import { useScratch } from './support.ts';

const { folder } = useScratch();
const { url } = await createDatabase();
const keyOf = (byte: number) => Buffer.alloc(32, byte);
const first = new Vault(Buffer.from(MASTER_KEY, 'base64'));
const cli = (args: string[], env = {}) =>
  runCli(args, { cwd: folder, env: { DATABASE_URL: url, HOOKWRIGHT_MASTER_KEY: MASTER_KEY, ...env } });

async function withDb<T>(work: (db: Database) => Promise<T>) {
  const db = await Database.open(url, createLog('silent'), { poolSize: 1 });
  return work(db).finally(() => db.close());
}

const secretsUnder = (vault: Vault) =>
  withDb(async (db) =>
    (await db.query('select id, credentials from webhook')).map(
      ({ id, credentials }) => vault.open(credentials, id).secrets[0].value,
    ),
  );

const receiver = await startReceiver();
let service, hook;

beforeAll(async () => {
  expect(JSON.parse((await cli(['migrate', '--json'])).stdout).applied).toContain('Accounts1798761600001');
  service = await startProcess(url);
  hook = await service.api.createWebhook({ url: receiver.endpoint().url });
}, 90_000);
afterAll(() => Promise.all([service?.stop(), receiver.close()]));

test('doctor passes a working service, and fails a wrong master key', async () => {
  const [good, bad] = await Promise.all([
    cli(['doctor', '--json']),
    cli(['doctor'], { HOOKWRIGHT_MASTER_KEY: keyOf(1).toString('base64') }),
  ]);
  const statuses = Object.fromEntries(JSON.parse(good.stdout).map(({ check, status }) => [check, status]));
  // The tests' Postgres runs without fsync.
  expect(statuses).toMatchObject({ database: 'warning', notifications: 'ok', 'master key': 'ok', sending: 'ok' });
  expect(good.code).toBe(0);
  expect(bad).toMatchObject({ code: 1, stdout: expect.stringMatching(/master key +failed/) });
});

test('a key revoked on the database stops working in the running service, and the audit log says who did it', async () => {
  const api = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
  await api.call('{ me { id } }');
  expect(await cli(['keys', 'revoke', api.keyId])).toMatchObject({ code: 0 });
  await until(async () => (await api.request('{ me { id } }')).status === 401);
  expect((await cli(['keys', 'list'])).stdout).toMatch(new RegExp(`${api.keyId} +test +WEBHOOKS_READ +- +revoked`));
  const { nodes } = await service.api.call('{ auditLog(first: 1) { nodes { action keyName } } }');
  expect(nodes).toEqual([{ action: 'revokeApiKey', keyName: 'Command line' }]);
});

test('a process that a rotation missed stops itself, and the database refuses what it seals', async () => {
  await withDb(async (db) => {
    await db.transaction((session) => reseal(session, first, new Vault(keyOf(2)), () => {}));
    const write = db.query('update webhook set credentials = $1', [first.seal({}, hook.id)]);
    await expect(write).rejects.toThrow('sealed_with_master_key');
  });
  expect(await service.exited).toBe(1);
  expect(service.stderr).toContain('The master key has been rotated');
});

test("a rotation that dies before its commit leaves the folder's key in force", async () => {
  await stageMasterKey(folder, keyOf(2));
  await withDb(async (db) => {
    const die = () => {
      throw new Error('Died');
    };
    await expect(rotateMasterKey(resolveConfig({ dataDir: folder }, {}), db, keyOf(3), die)).rejects.toThrow('Died');
    expect(await promoteMasterKey(folder, () => fingerprintInUse(db))).toBeNull();
  });
  expect(
    await secretsUnder(new Vault(Buffer.from(await readFile(join(folder, 'master.key'), 'utf8'), 'base64'))),
  ).toEqual([hook.secret]);
});

test('a key from the environment is rotated only to one that the operator holds, and twice is harmless', async () => {
  const env = { HOOKWRIGHT_MASTER_KEY: keyOf(2).toString('base64') };
  expect(await cli(['rotate-master-key'], env)).toMatchObject({ code: 2 });
  const rotate = () => cli(['rotate-master-key'], { ...env, HOOKWRIGHT_NEW_MASTER_KEY: keyOf(4).toString('base64') });
  expect(await rotate()).toMatchObject({ code: 0, stdout: expect.stringContaining('of 1 webhook') });
  expect(await rotate()).toMatchObject({ code: 0, stdout: expect.stringContaining('already uses') });
  expect(await secretsUnder(new Vault(keyOf(4)))).toEqual([hook.secret]);
});
