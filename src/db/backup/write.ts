import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import type { Database, Session } from '../database.ts';
import { fingerprintInUse } from '../master-key.ts';
import { executedMigrations } from '../migrate.ts';
import { COPY_SETTINGS, copying, copyTarget, listTables, quoted, readSequences } from './catalog.ts';
import { FORMAT, markerLine, type OnProgress, type Summary } from './format.ts';

/** Streams the database as it was at one moment. The service may go on working meanwhile. */
export async function writeBackup(db: Database, output: Writable, onProgress: OnProgress = () => {}): Promise<Summary> {
  const names = (await listTables(db)).map(({ table }) => quoted(table));
  return db.transaction(async (session) => {
    // Locked before the first query takes the snapshot, because a snapshot does not hide TRUNCATE or ALTER.
    await session.query(
      `set transaction isolation level repeatable read, read only; ${COPY_SETTINGS}
       lock table ${names.join()} in access share mode`,
    );
    const migrations = await executedMigrations(db, session);
    const header = { createdAt: new Date().toISOString(), keyFingerprint: await fingerprintInUse(session) };
    const rows: Summary['rows'] = {};
    async function* lines(client: pg.Client): AsyncGenerator<string | Buffer> {
      yield markerLine({ format: FORMAT, ...header, migrations });
      yield* tableLines(session, client, rows, onProgress);
      // Sequences ignore the snapshot, so these are at or past every value in the rows.
      yield markerLine({ sequences: await readSequences(session), rows });
    }
    const gzip = createGzip({ level: constants.Z_BEST_SPEED });
    await copying(session, (client) => pipeline(lines(client), gzip, output));
    return { ...header, rows };
  });
}

async function* tableLines(
  session: Session,
  client: pg.Client,
  rows: Summary['rows'],
  onProgress: OnProgress,
): AsyncGenerator<string | Buffer> {
  let bytes = 0;
  for (const table of await listTables(session)) {
    yield markerLine(table);
    const copy = client.query(copyTo(`copy ${copyTarget(table)} to stdout`));
    // The copy may be abandoned, and then hears of its closed connection when nobody is reading.
    copy.on('error', () => {});
    // pg stops a query's timeout in this callback, which the stream never calls. The timer would keep the process alive.
    copy.once('close', () => (copy as { callback?: () => void }).callback?.());
    for await (const chunk of copy as AsyncIterable<Buffer>) {
      onProgress(table.table, (bytes += chunk.length));
      yield chunk;
    }
    rows[table.table] = copy.rowCount;
  }
}
