import { SetupError } from '../../base/errors.ts';
import type { Config } from '../../config/index.ts';
import { checkServer } from '../../db/check-server.ts';
import { Database } from '../../db/database.ts';
import { findEmbeddedPostgres, hasEmbeddedPostgres, startEmbeddedPostgres } from '../../db/embedded/index.ts';
import { fingerprintInUse } from '../../db/master-key.ts';
import { pendingMigrations } from '../../db/migrate.ts';
import {
  findMasterKeyIn,
  keyPathIn,
  masterKeyIn,
  promoteMasterKey,
  shortFingerprint,
  Vault,
} from '../../secrets/index.ts';
import { createLog } from '../../server/log.ts';
import { explainDatabaseError } from '../../server/storage.ts';

interface Reach {
  url: string;
  stop?(): Promise<void>;
}

async function reach({ databaseUrl, dataDir }: Config, mayCreate: boolean): Promise<Reach> {
  const url = databaseUrl ?? (await findEmbeddedPostgres(dataDir));
  if (url) return { url };
  // In the wrong folder, a new and empty database would pass for the real one.
  if (mayCreate || (await hasEmbeddedPostgres(dataDir))) return startEmbeddedPostgres({ dataDir });
  throw new SetupError(
    `There is no database in ${dataDir}. Run this where "hookwright serve" runs, ` +
      'or name the database with HOOKWRIGHT_DATA_DIR or DATABASE_URL.',
  );
}

/** Works on the database over one connection. The embedded one is started for the while, unless it is running. */
export async function withDatabase<Result>(
  config: Config,
  work: (db: Database, url: string) => Promise<Result>,
  { mayCreate = false } = {},
): Promise<Result> {
  const { url, stop } = await reach(config, mayCreate);
  try {
    await checkServer(url).catch(explainDatabaseError);
    const db = await Database.open(url, createLog('warn'), { poolSize: 1 }).catch(explainDatabaseError);
    return await work(db, url).finally(() => db.close());
  } catch (error) {
    // A file error has a code like a socket's, and must not be reported as an unreachable database.
    if ('syscall' in Object(error)) throw error;
    return explainDatabaseError(error);
  } finally {
    await stop?.();
  }
}

/** A command never upgrades the database in passing, since an older service may still be running on it. */
export async function requireCurrentSchema(db: Database): Promise<void> {
  if ((await pendingMigrations(db, db)).length === 0) return;
  throw new SetupError('The database is not up to date with this version. Run "hookwright migrate" first.');
}

/** The master key of the settings or the data folder, which must be the one with this fingerprint, if there is one. */
export async function requireMasterKey({ masterKey, dataDir }: Config, fingerprint: string | null): Promise<Buffer> {
  const key = masterKey ?? (await findMasterKeyIn(dataDir));
  const found = key && new Vault(key).fingerprint;
  if (key && (!fingerprint || found === fingerprint)) return key;
  const place = masterKey ? 'HOOKWRIGHT_MASTER_KEY' : keyPathIn(dataDir);
  if (!fingerprint) {
    throw new SetupError(`There is no master key in ${place} yet. Run "hookwright serve", which makes one.`);
  }
  throw new SetupError(
    (found
      ? `${place} holds another master key (${shortFingerprint(found)}).`
      : `There is no master key in ${place}.`) +
      ` The secrets are encrypted with the key ${shortFingerprint(fingerprint)}.` +
      ' Give the right one in HOOKWRIGHT_MASTER_KEY: it is the text of master.key in the original data folder.',
  );
}

export async function masterKeyOf(config: Config, db: Database, { mayCreate = false } = {}): Promise<Buffer> {
  const fingerprint = await fingerprintInUse(db);
  // A database that has only been migrated has no key yet, and nothing that a new one could fail to open.
  if (mayCreate && !fingerprint && !config.masterKey) return masterKeyIn(config.dataDir);
  if (!config.masterKey) await promoteMasterKey(config.dataDir, async () => fingerprint);
  return requireMasterKey(config, fingerprint);
}
