import DataLoader from 'dataloader';
import pg from 'pg';
import type { BaselineSettings } from './queue.ts';
import { TUNING } from './tuning.ts';

const COLUMNS = {
  webhook_id: 'integer',
  event_id: 'text',
  number: 'integer',
  status: 'integer',
  latency_ms: 'integer',
  response_headers: 'text',
  response_body: 'text',
};

/** In the order of the columns. */
type Row = [number, string, number, number, number, string, string];
export type Log = (row: Row) => Promise<unknown>;

/** The log has one index, for a webhook's latest attempts. A job is complete once its row is committed. */
export async function openLog({ log, databaseUrl }: BaselineSettings): Promise<Log | null> {
  if (log === 'none') return null;
  const pool = new pg.Pool({ connectionString: databaseUrl, max: TUNING.logConnections, idleTimeoutMillis: 0 });
  const columns = Object.entries(COLUMNS);
  await pool.query(`
    create table attempt (${columns.map((column) => column.join(' ')).join()}, created_at timestamptz default now());
    create index on attempt (webhook_id, created_at)`);

  if (log === 'each') {
    const text = `insert into attempt values (${columns.map((_, i) => `$${i + 1}`).join()})`;
    return (values) => pool.query({ name: 'log', text, values });
  }
  const text = `insert into attempt select * from unnest(${columns.map(([, type], i) => `$${i + 1}::${type}[]`).join()})`;
  const groups = new DataLoader<Row, Row>(
    async (rows) => {
      await pool.query({ name: 'log', text, values: columns.map((_, i) => rows.map((row) => row[i])) });
      return rows;
    },
    { cache: false, batchScheduleFn: setImmediate },
  );
  return (row) => groups.load(row);
}
