import pg from 'pg';
import { PostgresClient } from '../../../db/client.ts';
import { connectionOptions, standardSettings } from '../../../db/connection.ts';
import type { Queries } from './rows.ts';

const QUERY_TIMEOUT_MS = 15_000;

/** Local to the transaction, since a pooler may hand the connection to the application next. */
const BEGIN = `
  begin isolation level read committed;
  set local idle_in_transaction_session_timeout = '30s';
  ${standardSettings('local')}
  set local enable_seqscan = off;
  set local enable_bitmapscan = off`;

function queriesOf(client: pg.Pool | pg.PoolClient): Queries {
  return { query: async (sql, values) => (await client.query(sql as string, values)).rows };
}

/** An application's own database. It connects when it is first used, and again after an error. */
export class RemoteDatabase implements Queries {
  /** Safe to show: it has no password. */
  readonly name: string;
  readonly query: Queries['query'];
  private readonly pool: pg.Pool;

  constructor(url: string) {
    const { host, port, database } = new PostgresClient({ connectionString: url });
    this.name = `${host}:${port}/${database}`;
    this.pool = new pg.Pool({
      ...connectionOptions(url),
      // PgBouncer would leave the name on its server connections, for the application to inherit.
      fallback_application_name: undefined,
      max: 1,
      query_timeout: QUERY_TIMEOUT_MS,
    });
    // The next query reports a connection that was lost in between.
    this.pool.on('error', () => {});
    this.query = queriesOf(this.pool).query;
  }

  async transaction<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    try {
      await client.query(BEGIN);
      const result = await work(queriesOf(client));
      await client.query('commit');
      client.release();
      return result;
    } catch (error) {
      // Closing it rolls back, also when it has stalled.
      client.release(true);
      throw error;
    }
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
