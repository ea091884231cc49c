import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import { SetupError } from '../../base/errors.ts';
import type { Database, Session } from '../database.ts';
import { claimSchema, pendingMigrations, runMigrations, unknownMigration } from '../migrate.ts';
import { COPY_SETTINGS, copying, copyTarget, listTables, quoted, suspendChecks } from './catalog.ts';
import type { OnProgress, Summary, Table } from './format.ts';
import { damaged, type BackupReader } from './read.ts';

export interface RestoreOptions {
  onProgress?: OnProgress;
  /** Runs last, in the same transaction. */
  finish?(session: Session): Promise<void>;
}

/**
 * Fills an empty database, all or nothing. It builds the schema that the backup had, copies the rows in, and then
 * migrates, exactly as an upgrade would have. Sending is left paused.
 */
export function restoreBackup(db: Database, backup: BackupReader, options: RestoreOptions = {}): Promise<Summary> {
  const { migrations, createdAt, keyFingerprint } = backup.header;
  return db.transaction(async (session) => {
    const unknown = unknownMigration(db, migrations);
    if (unknown)
      throw new SetupError(`A newer Hookwright made this backup (${unknown}). Restore it with that version.`);
    await session.query(COPY_SETTINGS);
    await claimSchema(session);
    if ((await listTables(session)).length > 0) {
      throw new SetupError(
        'This database already holds Hookwright tables, and a restore never overwrites. ' +
          'Name a new folder with HOOKWRIGHT_DATA_DIR, or an empty database with DATABASE_URL.',
      );
    }
    await runMigrations(db, session, migrations);
    const rows = await load(session, backup, options.onProgress);
    await runMigrations(db, session, await pendingMigrations(db, session));
    await session.query('update setting set is_paused = true');
    await options.finish?.(session);
    return { createdAt, keyFingerprint, rows };
  });
}

async function load(session: Session, backup: BackupReader, onProgress?: OnProgress): Promise<Summary['rows']> {
  const tables = await listTables(session);
  const names = tables.map(({ table }) => quoted(table)).join();
  const resumeChecks = await suspendChecks(session, tables);
  // The backup has its own copy of any row that a migration puts in.
  await session.query(`truncate ${names}`);

  const rows: Summary['rows'] = {};
  let bytes = 0;
  async function* rowsOf({ table }: Table): AsyncGenerator<Buffer> {
    for await (const chunk of backup.rows()) {
      onProgress?.(table, (bytes += chunk.length));
      yield chunk;
    }
  }
  let marker = await backup.nextMarker();
  for (; 'table' in marker; marker = await backup.nextMarker()) {
    rows[marker.table] = await copyIn(session, marker, rowsOf(marker)).catch(async (error: unknown) => {
      // Postgres may choke on a damaged row long before the checksum is reached.
      await backup.skipRest();
      throw error;
    });
  }
  if (!('sequences' in marker) || (await backup.skipRest())) throw damaged();
  if (Object.entries(marker.rows).some(([table, count]) => rows[table] !== count)) throw damaged();

  for (const [name, value] of Object.entries(marker.sequences)) {
    await session.query('select setval($1, $2)', [quoted(name), value]);
  }
  await resumeChecks();
  await session.query(`analyze ${names}`);
  return rows;
}

function copyIn(session: Session, table: Table, rows: AsyncIterable<Buffer>): Promise<number> {
  return copying(session, async (client) => {
    const copy = client.query(copyFrom(`copy ${copyTarget(table)} from stdin`));
    await pipeline(rows, copy);
    return copy.rowCount;
  });
}
