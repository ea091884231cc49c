import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from './database.ts';

const LONGEST_PAUSE_MS = 50;

const WRITERS = `
  select virtualtransaction as id from pg_locks
  where relation = any($1::regclass[]) and mode = 'RowExclusiveLock'
    and database = (select oid from pg_database where datname = current_database())`;

/** Waits for the transactions that are writing to `tables` right now, and for no others. False if one outlasts `mostMs`. */
export async function outwaitEventWriters(session: Session, mostMs: number, tables = ['event']): Promise<boolean> {
  const endsAt = performance.now() + mostMs;
  const findWriters = async (): Promise<string[]> =>
    (await session.query<{ id: string }>(WRITERS, [tables])).map(({ id }) => id);
  let writers = await findWriters();
  for (let pauseMs = 2; writers.length > 0; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    if (performance.now() > endsAt) return false;
    await sleep(pauseMs);
    const current = await findWriters();
    writers = writers.filter((id) => current.includes(id));
  }
  return true;
}

/** The highest id among the tenant's events, if it has any. */
export async function lastEventId(session: Session, tenantId: string): Promise<string | undefined> {
  const sql = 'select id from event where tenant_id = any(array[$1]) order by tenant_id desc, id desc limit 1';
  return (await session.query<{ id: string }>(sql, [tenantId]))[0]?.id;
}
