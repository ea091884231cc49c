import 'reflect-metadata';
import pg from 'pg';
import type { Logger } from 'pino';
import { DataSource, DefaultNamingStrategy, type EntityManager, type QueryRunner } from 'typeorm';
import { snakeCase } from 'typeorm/util/StringUtils.js';
import { messageOf } from '../base/errors.ts';
import { entities } from '../entities/index.ts';
import { CONNECT_TIMEOUT_MS, connectionOptions, SESSION_SETTINGS } from './connection.ts';
import { isDeadlock, isOutOfConnections, isUnavailable } from './errors.ts';
import { migrations } from './migrations/index.ts';

/** SQL that each connection prepares once. */
export interface Statement {
  name: string;
  text: string;
}

/** The pool or one transaction: TypeORM for ordinary queries, and plain SQL for the rest. */
export interface Session {
  readonly orm: EntityManager;
  query<Row>(sql: string | Statement, values?: unknown[]): Promise<Row[]>;
}

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return snakeCase(property);
  }
}

async function query<Row>(
  client: pg.Pool | pg.PoolClient,
  sql: string | Statement,
  values?: unknown[],
): Promise<Row[]> {
  const { rows } = await client.query(typeof sql === 'string' ? { text: sql, values } : { ...sql, values });
  return rows as Row[];
}

export class Database implements Session {
  readonly orm: EntityManager;
  private readonly pool: pg.Pool;
  private isSuspended = false;

  private constructor(
    readonly source: DataSource,
    private readonly clients: Set<pg.Client>,
  ) {
    this.orm = source.manager;
    this.pool = (source.driver as unknown as { master: pg.Pool }).master;
  }

  /** Each connection first runs `settings`, which are SQL. A `timeoutMs` of 0 lets a query take any time. */
  static async open(url: string, log: Logger, { poolSize = 10, settings = '', timeoutMs = 0 } = {}): Promise<Database> {
    const clients = new Set<pg.Client>();
    function onConnectError(error: unknown): void {
      if (!isOutOfConnections(error)) return;
      log.warn(
        { cause: messageOf(error) },
        'The database or its pooler gives no more connections. Raise its limit, or lower HOOKWRIGHT_DATABASE_CONNECTIONS',
      );
    }
    async function onConnect(client: pg.Client): Promise<void> {
      clients.add(client.on('end', () => clients.delete(client)));
      try {
        // A pooler that has no server connection left accepts the login, and keeps the first query waiting.
        const first = {
          text: `${SESSION_SETTINGS} set statement_timeout = ${timeoutMs}`,
          query_timeout: CONNECT_TIMEOUT_MS,
        };
        await client.query(first);
      } catch (error) {
        onConnectError(error);
        throw error;
      }
      if (settings) await client.query(settings);
    }
    const source = new DataSource({
      type: 'postgres',
      driver: pg,
      schema: 'hookwright',
      entities,
      migrations,
      migrationsTableName: 'migration',
      namingStrategy: new SnakeCaseColumns(),
      installExtensions: false,
      poolSize,
      poolErrorHandler: (error: Error) => log.debug({ err: error }, 'An idle database connection was lost'),
      extra: {
        ...connectionOptions(url),
        idleTimeoutMillis: 60_000,
        // The server cancels a slow statement. This is for a server that has gone silent.
        query_timeout: timeoutMs && timeoutMs + 1000,
        onConnect,
        onConnectError,
      },
    });
    return new Database(await source.initialize(), clients);
  }

  async query<Row>(sql: string | Statement, values?: unknown[]): Promise<Row[]> {
    this.refuseIfSuspended();
    return query(this.pool, sql, values);
  }

  /** `work` runs again if Postgres picks it to break a deadlock, so it must change nothing outside the database. */
  async transaction<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.transactOnce(work);
      } catch (error) {
        if (!isDeadlock(error) || tries === 3) throw error;
      }
    }
  }

  /** Fails what is under way and what comes next, since a connection that has gone silent would never answer. */
  suspend(): void {
    this.isSuspended = true;
    for (const client of this.clients) client.connection.stream.destroy();
  }

  resume(): void {
    this.isSuspended = false;
  }

  async close(): Promise<void> {
    if (this.source.isInitialized) await this.source.destroy();
  }

  private refuseIfSuspended(): void {
    if (this.isSuspended) throw new Error('Connection terminated');
  }

  private async transactOnce<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    this.refuseIfSuspended();
    const runner: QueryRunner = this.source.createQueryRunner();
    const client = (await runner.connect()) as pg.PoolClient;
    try {
      await runner.startTransaction();
      const result = await work({ orm: runner.manager, query: (sql, values) => query(client, sql, values) });
      await runner.commitTransaction();
      return result;
    } catch (error) {
      // A stalled connection would not answer a rollback. Closing it has the same effect.
      if (isUnavailable(error)) void client.end();
      else await runner.rollbackTransaction().catch(() => client.end());
      throw error;
    } finally {
      await runner.release();
    }
  }
}
