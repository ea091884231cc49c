import { expect, test } from '@jest/globals';
import pino from 'pino';
import { startScheduler } from '../../src/jobs/scheduler.ts';
import { createDatabase, query } from '../support/database.ts';
import { schedulerConformance } from './scheduler-conformance.ts';

schedulerConformance(async () => {
  const { url, drop } = await createDatabase();
  await query(url, 'create schema hookwright');
  const name = new URL(url).pathname.slice(1);
  const onServer = async (sql: string) => void (await query(process.env.TEST_POSTGRES_URL!, sql));
  const shift = `update hookwright.agenda_jobs
    set next_run_at = next_run_at + $1::interval, locked_at = locked_at + $1::interval`;
  return {
    urls: { databaseUrl: url },
    rows: () => query(url, 'select name, locked_at as "lockedAt" from hookwright.agenda_jobs'),
    shift: async (ms) => void (await query(url, shift, [`${ms} ms`])),
    wipe: async () => void (await query(url, 'drop table hookwright.agenda_jobs')),
    async takeAway() {
      await onServer(`alter database ${name} allow_connections false`);
      await onServer(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`);
      return () => onServer(`alter database ${name} allow_connections true`);
    },
    close: drop,
  };
});

test('a store that cannot be used at the start is named', async () => {
  const { url, drop } = await createDatabase();
  await drop();
  await expect(startScheduler({ databaseUrl: url, jobs: [], log: pino() })).rejects.toThrow('Check DATABASE_URL');
});
