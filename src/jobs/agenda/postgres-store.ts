import { getCreateIndexesSQL, getCreateTableSQL, PostgresJobRepository } from '@agendajs/postgres-backend';
import pg from 'pg';
import { connectionOptions, SESSION_SETTINGS } from '../../db/connection.ts';
import { STORE_TIMEOUT_MS, type Store } from './store.ts';

const TABLE = 'agenda_jobs';

/** Statements sent as one text are one transaction, which the lock lasts for. */
const PREPARE = [
  `select pg_advisory_xact_lock(hashtext('hookwright.${TABLE}'))`,
  getCreateTableSQL(TABLE),
  // The other indexes do nothing for a handful of rows, and each update would add to them.
  ...getCreateIndexesSQL(TABLE).filter((sql) => sql.includes('UNIQUE')),
].join(';');

export function openPostgresStore(url: string): Store {
  const pool = new pg.Pool({
    ...connectionOptions(url),
    // Agenda expects the driver's own parsers.
    types: undefined,
    application_name: 'hookwright-agenda',
    max: 1,
    connectionTimeoutMillis: STORE_TIMEOUT_MS,
    query_timeout: STORE_TIMEOUT_MS,
    allowExitOnIdle: true,
    // Agenda's table name cannot carry a schema. Its commits need no fsync: at worst a job runs again.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits this, whatever its types say
    onConnect: (client) => client.query(`${SESSION_SETTINGS} set synchronous_commit = off`),
  });
  // The pool replaces a broken connection. Without a listener, the error would end the process.
  pool.on('error', () => {});
  return {
    repository: new PostgresJobRepository({ pool, tableName: TABLE, ensureSchema: false }),
    prepare: async () => void (await pool.query(PREPARE)),
    now: async () => (await pool.query<{ now: Date }>('select now()')).rows[0]!.now,
    close: () => pool.end(),
  };
}
