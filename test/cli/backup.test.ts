import { PassThrough, Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { listTables, readSequences } from '../../src/db/backup/catalog.ts';
import { BackupReader } from '../../src/db/backup/read.ts';
import { restoreBackup } from '../../src/db/backup/restore.ts';
import { writeBackup } from '../../src/db/backup/write.ts';
import { Database } from '../../src/db/database.ts';
import { migration } from '../../src/db/migrations/migration.ts';
import { createLog } from '../../src/server/log.ts';
import { createDatabase, query } from '../support/database.ts';
import { startTestService } from '../support/service.ts';
import { until } from '../support/until.ts';

const opened = [];
afterAll(() => Promise.all(opened.map((db) => db.close())));

async function open(url?: string) {
  const db = await Database.open(url ?? (await createDatabase()).url, createLog('silent'), { poolSize: 1 });
  opened.push(db);
  return db;
}

async function backUp(db: Database) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), writeBackup(db, output)]))[0];
}

const restore = async (db: Database, bytes: Buffer) =>
  restoreBackup(db, await BackupReader.open(Readable.from([bytes])));

async function contentsOf(db: Database) {
  const contents = { sequences: await readSequences(db) };
  for (const { table } of await listTables(db)) {
    contents[table] = await db.query(`select to_jsonb(t)::text as row from ${table} t order by 1`);
  }
  return contents;
}

let source: Database, backup: Buffer, busyBackup: Buffer;

beforeAll(async () => {
  const { url: databaseUrl } = await createDatabase();
  const service = await startTestService({ databaseUrl });
  source = await open(databaseUrl);
  const good = await service.hook(200, { description: '\\.\n\\.{"table":"x"}\t\\N é' });
  const bad = await service.hook(500, { tenantId: good.tenantId });
  await service.api.publish(good.tenantId, { payload: '{\r\n"id": 9007199254740993, "a": "\\u0000🙂"\n}' });
  await Promise.all([good.received(1), bad.received(1)]);

  let isDone = false;
  const publishing = until(async () => (await service.api.publishMany(good.tenantId, 20), isDone));
  busyBackup = await backUp(source).finally(() => (isDone = true));
  await publishing;
  await service.stop();
  backup = await backUp(source);
});

test('every row and sequence comes back, with sending paused and every trigger and foreign key in force', async () => {
  const target = await open();
  await restore(target, backup);
  expect(await target.query('update setting set is_paused = false where is_paused returning id')).toHaveLength(1);
  expect(await contentsOf(target)).toEqual(await contentsOf(source));
  const checks = `select tgname as name from pg_trigger where not tgisinternal and tgenabled = 'O'
    union all select conname || pg_get_constraintdef(oid) from pg_constraint where contype = 'f' order by 1`;
  expect(await target.query(checks)).toEqual(await source.query(checks));
  await expect(restore(target, backup)).rejects.toThrow('never overwrites');
});

test('a backup made under load is of one moment', async () => {
  const target = await open();
  const { rows } = await restore(target, busyBackup);
  expect(rows.delivery).toBe(2 * rows.event);
  expect(await target.query('select from delivery where delivered_at is null and failed_at is null')).toHaveLength(
    rows.due,
  );
});

test('a later version migrates what it restores, backs up its new tables, and an earlier one refuses those', async () => {
  const Later = migration(
    'Later1900000000000',
    `alter table event rename payload to body; create table later as select id from event`,
  );
  const [later, again, earlier] = [await open(), await open(), await open()];
  for (const db of [later, again]) db.source.migrations.push(new Later());
  const { rows } = await restore(later, backup);
  const laterBackup = await backUp(later);
  expect((await restore(again, laterBackup)).rows.later).toBe(rows.event);
  await expect(restore(earlier, laterBackup)).rejects.toThrow('A newer Hookwright made this backup');
});

test('a file that is cut short, altered or of another kind restores nothing', async () => {
  const target = await open();
  const text = gunzipSync(backup).toString();
  const flipped = Buffer.from(backup);
  flipped[flipped.length >> 1] ^= 1;
  const damaged = [
    ...[0, 20, backup.length >> 1, backup.length - 1].map((length) => backup.subarray(0, length)),
    flipped,
    gzipSync(text.slice(0, text.lastIndexOf('\\.{'))),
    gzipSync(text.replace(/^dlv_.*\n/m, '')),
  ];
  for (const bytes of damaged) await expect(restore(target, bytes)).rejects.toThrow('cut short or damaged');
  for (const bytes of [Buffer.from('select 1;\n'), gzipSync('select 1;\n')]) {
    await expect(restore(target, bytes)).rejects.toThrow('not a file that "hookwright backup" made');
  }
  expect(await listTables(target)).toEqual([]);
});

test('a backup that cannot be written fails, and holds on to nothing', async () => {
  const full = new Writable({ write: (_chunk, _encoding, done) => done(new Error('The disk is full')) });
  await expect(writeBackup(source, full)).rejects.toThrow('The disk is full');
  expect(await source.query('select from setting')).toHaveLength(1);
});

test('a restore needs no superuser', async () => {
  const { url } = await createDatabase();
  const name = new URL(url).pathname.slice(1);
  await query(url, `create role ${name} login; create schema hookwright authorization ${name}`);
  const target = await open(url.replace('//hookwright@', `//${name}@`));
  expect((await restore(target, backup)).rows.webhook).toBe(2);
});
