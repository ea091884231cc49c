import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { startEmbeddedPostgres } from '../../dist/db/embedded/index.js';
import type { Lifetime } from './lifetime.ts';

const MAX_CONNECTIONS = 16;

export class Database {
  private readonly pool: pg.Pool;

  constructor(readonly url: string) {
    this.pool = new pg.Pool({ connectionString: url, max: MAX_CONNECTIONS });
    // Dropping the database ends its idle connections.
    this.pool.on('error', () => {});
  }

  async query<Row extends object>(sql: string | pg.QueryConfig, values?: unknown[]): Promise<Row[]> {
    return (await this.pool.query<Row>(sql, values)).rows;
  }

  async number(sql: string, values?: unknown[]): Promise<number> {
    const [row] = await this.query(sql, values);
    return Number(Object.values(row!)[0]);
  }

  async close(): Promise<void> {
    if (!this.pool.ending) await this.pool.end();
  }
}

/** The one server that every sender uses, with the settings that Hookwright's users get. */
export class Postgres {
  private databases = 0;

  private constructor(
    private readonly admin: Database,
    readonly pid: number,
  ) {}

  static async start(lifetime: Lifetime, dataDir: string): Promise<Postgres> {
    const server = await startEmbeddedPostgres({ dataDir });
    lifetime.defer(() => server.stop());
    const admin = new Database(server.url);
    lifetime.defer(() => admin.close());
    return new Postgres(admin, parseInt(await readFile(join(server.directory, 'postmaster.pid'), 'utf8')));
  }

  async version(): Promise<string> {
    const [row] = await this.admin.query<{ server_version: string }>('show server_version');
    return row!.server_version;
  }

  /** A new database, empty or copied from `template`, that is dropped at the end of `lifetime`. */
  async create(lifetime: Lifetime, template?: Database): Promise<Database> {
    const url = new URL(this.admin.url);
    const name = `bench_${++this.databases}`;
    const source = template ? new URL(template.url).pathname.slice(1) : 'template0';
    await template?.close();
    await this.admin.query(`create database ${name} template ${source} strategy file_copy`);
    url.pathname = name;
    const database = new Database(url.href);
    lifetime.defer(() => Promise.all([database.close(), this.admin.query(`drop database ${name} with (force)`)]));
    return database;
  }
}
