import { MigrationExecutor } from 'typeorm';
import { SetupError } from '../base/errors.ts';
import type { Database } from './database.ts';

/** Brings the schema up to date, all or nothing, and names the steps taken. Processes that start together take turns. */
export function migrate(db: Database): Promise<string[]> {
  return db.transaction(async (session) => {
    await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.migrate'))`);
    const [found] = await session.query<{ encoding: string; hasSchema: boolean }>(
      `select current_setting('server_encoding') as encoding, to_regnamespace('hookwright') is not null as "hasSchema"`,
    );
    if (found?.encoding !== 'UTF8') {
      throw new SetupError(`The database's encoding is ${found?.encoding}. Create it with ENCODING 'UTF8'.`);
    }
    // Even with `if not exists`, this needs a right that the owner of a schema made for us may lack.
    if (!found.hasSchema) await session.query('create schema hookwright');

    const executor = new MigrationExecutor(db.source, session.orm.queryRunner);
    const known = new Set(db.source.migrations.map(({ name }) => name));
    const unknown = (await executor.getExecutedMigrations()).find(({ name }) => !known.has(name));
    if (unknown) {
      throw new SetupError(`A newer Hookwright has changed this database (${unknown.name}). Run that version.`);
    }
    return (await executor.executePendingMigrations()).map(({ name }) => name);
  });
}
