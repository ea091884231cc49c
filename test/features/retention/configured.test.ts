import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { z } from 'zod';
import { parseDuration } from '../../../src/base/duration.ts';
import { BackupReader } from '../../../src/db/backup/read.ts';
import { restoreBackup } from '../../../src/db/backup/restore.ts';
import { Database } from '../../../src/db/database.ts';
import { defineModule } from '../../../src/policies/index.ts';
import { createLog } from '../../../src/server/log.ts';
import { pathsOf } from '../../stored/fixture.ts';
import { createDatabase } from '../../support/database.ts';
import { ADMIN_KEY } from '../../support/keys.ts';
import { runCli } from '../../support/process.ts';
import { startTestService } from '../../support/service.ts';
import { noticesOf } from '../notices/support.ts';
import { keep, mutate, retainAfter, save, settled } from '../policy-store/support.ts';

let database;
const running = new Set();
beforeEach(async () => void (database = await createDatabase()));
afterEach(async () => {
  for (const service of running) await stop(service);
  await database.drop();
});

async function start(config, options = {}) {
  const service = await startTestService({ ...config, databaseUrl: database.url }, options);
  running.add(service);
  return service;
}

const stop = (service) => (running.delete(service), service.stop());
const keeping = (time) => ({ policies: { own: keep(time) }, defaultPolicy: 'own' });
const unconfirmed = async ({ api }) => (await api.call('{ settings { unconfirmedRetention } }')).unconfirmedRetention;
const confirm = ({ api }, isMeant) => api.call(`mutation { confirmRetention(confirmDeletion: ${isMeant}) }`);
const alerts = ({ api }) => noticesOf(api, { kind: ['RETENTION_UNCONFIRMED'] });

async function deliverOne(service) {
  const hook = await service.hook();
  await service.api.publish(hook.tenantId);
  await settled(service.api, hook.id, 'DELIVERED');
  return hook;
}

async function rowsAfter(service, time) {
  await retainAfter(service, time);
  return (await service.deps.db.query('select from event union all select from delivery')).length;
}

function byCode(time) {
  const decide = () => ({ keepMs: parseDuration(time) });
  const modules = [defineModule({ slot: 'retention', name: 'coded', options: z.object({}), decide })];
  return { modules, policies: { own: { retention: { use: 'coded' } } }, defaultPolicy: 'own' };
}

const heirOf = (parent) => ({ policies: { day: keep('1d'), own: { extends: parent } }, defaultPolicy: 'own' });

test.each([
  ['a shorter keep', keeping('30d'), keeping('1d')],
  ['another default', {}, keeping('1d')],
  ['another parent', heirOf('steady'), heirOf('day')],
  ["a change to a module's code", byCode('30d'), byCode('1d')],
])('%s deletes nothing sooner until it is confirmed', async (_, before, after) => {
  const first = await start(before);
  await deliverOne(first);
  await stop(first);

  const service = await start(after);
  const words = 'would delete 1 delivery and 1 event sooner (after 1d instead of 30d)';
  await retainAfter(service, 0);
  expect(await alerts(service)).toMatchObject([{ message: expect.stringContaining('confirm-retention') }]);
  expect(await rowsAfter(service, '2d')).toBe(2);
  expect(await unconfirmed(service)).toContain(words);
  await expect(confirm(service, false)).rejects.toMatchObject({
    code: 'CONFLICT',
    message: expect.stringContaining(words),
  });
  expect(await rowsAfter(service, 0)).toBe(2);
  expect(await confirm(service, true)).toBe(true);
  expect([await rowsAfter(service, 0), await unconfirmed(service)]).toEqual([0, null]);
});

test('beside a process with the old file the longer retention holds, and the command confirms', async () => {
  const old = await start(keeping('30d'));
  await deliverOne(old);
  await retainAfter(old, 0);
  const service = await start(keeping('1d'), { role: 'api' });
  expect(await confirm(old, true)).toBe(false);
  expect(await rowsAfter(service, '2d')).toBe(2);

  const env = { HOOKWRIGHT_URL: service.url, HOOKWRIGHT_KEY: ADMIN_KEY };
  const run = (...flags) => runCli(['policy', 'confirm-retention', ...flags], { env });
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(/1 delivery.*--confirm-deletion/) });
  expect(await run('--confirm-deletion')).toMatchObject({ code: 0, stdout: 'The shorter retention is in force.\n' });
  expect(await rowsAfter(service, 0)).toBe(0);
}, 60_000);

test('unconfirmed, rows still go at the longer time, and no other change of policy lets them go sooner', async () => {
  const first = await start(keeping('30d'));
  const { tenantId } = await deliverOne(first);
  await stop(first);
  const service = await start(keeping('1d'));
  await save(service.api, 'week', keep('7d'));
  await mutate(service.api, 'assignPolicy', { name: 'week', tenantId });
  expect(await rowsAfter(service, '29d')).toBe(2);
  expect(await rowsAfter(service, '25h')).toBe(0);
});

test('a shorter keep with no rows at stake, and a longer one, need no confirmation', async () => {
  const first = await start(keeping('30d'));
  const hook = await first.hook();
  await stop(first);
  const second = await start(keeping('1d'), { role: 'api' });
  await retainAfter(second, 0);
  await second.api.publish(hook.tenantId);
  expect(await unconfirmed(second)).toBeNull();
  const third = await start(keeping('90d'), { role: 'api' });
  await retainAfter(third, 0);
  expect(await alerts(third)).toEqual([]);
  expect(await unconfirmed(second)).toContain('after 1d instead of 90d');
});

test.each([
  ['its own configuration needs no confirmation', {}, 0],
  ['a shorter default is held back', keeping('1m'), 1],
])('on the data of 0.1.0, %s', async (_, config, alertCount) => {
  const paths = pathsOf('0.1.0');
  const { adminKey, masterKey, madeAt } = JSON.parse(readFileSync(paths.expectations, 'utf8'));
  const db = await Database.open(database.url, createLog('silent'));
  const backup = await BackupReader.open(Readable.from([gzipSync(readFileSync(paths.backup))]));
  await restoreBackup(db, backup).finally(() => db.close());
  const clockOffsetMs = () => Date.parse(madeAt) - Date.now() + parseDuration('2h');
  const service = await start({ ...config, adminKey, masterKey }, { role: 'api', clockOffsetMs });
  // Leaves the default to the config file, as it is in most databases.
  await service.deps.db.query('update setting set default_policy = null, policy_revision = policy_revision + 1');
  const log = () =>
    service.deps.db.query(
      `select d.id from delivery d join webhook w on w.id = webhook_id join tenant t on t.id = w.tenant_id
     where coalesce(w.policy_name, t.policy_name) is null and erasing_since is null order by id`,
    );
  const before = await log();
  expect(before).not.toEqual([]);
  await retainAfter(service, 0);
  expect(await log()).toEqual(before);
  expect(await service.deps.db.query(`select from notice where kind = 'RETENTION_UNCONFIRMED'`)).toHaveLength(
    alertCount,
  );
});
