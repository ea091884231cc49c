import { MigrationExecutor } from 'typeorm';
import { SetupError } from '../base/errors.ts';
import type { Database, Session } from './database.ts';
import { syncChangeTriggers } from './migrations/change-triggers.ts';

/** Brings the schema up to date, all or nothing, and names the steps taken. Processes that start together run one by one. */
export function migrate(db: Database): Promise<string[]> {
  return db.transaction(async (session) => {
    await claimSchema(session);
    return runMigrations(db, session, await pendingMigrations(db, session));
  });
}

/** Makes the schema if need be, and keeps other processes from migrating it until this transaction ends. */
export async function claimSchema(session: Session): Promise<void> {
  await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.migrate'))`);
  const [found] = await session.query<{ encoding: string; hasSchema: boolean }>(
    `select current_setting('server_encoding') as encoding, to_regnamespace('hookwright') is not null as "hasSchema"`,
  );
  if (found?.encoding !== 'UTF8') {
    throw new SetupError(`The database's encoding is ${found?.encoding}. Create it with ENCODING 'UTF8'.`);
  }
  // Even with `if not exists`, this needs a right that the owner of a schema made for us may lack.
  if (!found.hasSchema) await session.query('create schema hookwright');
}

export function executedMigrations(db: Database, session: Session): Promise<string[]> {
  const executor = new MigrationExecutor(db.source, session.orm.queryRunner);
  return executor.getExecutedMigrations().then((executed) => executed.map(({ name }) => name).reverse());
}

/** The first of these steps that this version does not have, because a newer one made it. */
export function unknownMigration(db: Database, names: string[]): string | undefined {
  return names.find((name) => !db.source.migrations.some((known) => known.name === name));
}

export async function pendingMigrations(db: Database, session: Session): Promise<string[]> {
  const executed = await executedMigrations(db, session);
  const unknown = unknownMigration(db, executed);
  if (unknown) throw new SetupError(`A newer Hookwright has changed this database (${unknown}). Run that version.`);
  return db.source.migrations.map(({ name }) => name!).filter((name) => !executed.includes(name));
}

/** Takes the named steps, in their own order. */
export async function runMigrations(db: Database, session: Session, names: string[]): Promise<string[]> {
  const executor = new MigrationExecutor(db.source, session.orm.queryRunner);
  const steps = (await executor.getPendingMigrations()).filter(({ name }) => names.includes(name));
  for (const step of steps) await executor.executeMigration(step);
  if (steps.length > 0) await syncChangeTriggers(session.orm.queryRunner!);
  return steps.map(({ name }) => name);
}
