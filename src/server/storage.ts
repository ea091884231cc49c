import { pino } from 'pino';
import { codeOf, messageOf, SetupError } from '../base/errors.ts';
import type { Config } from '../config/index.ts';
import { Database } from '../db/database.ts';
import { startEmbeddedPostgres } from '../db/embedded/index.ts';
import { isUnavailable } from '../db/errors.ts';
import { fingerprintInUse } from '../db/master-key.ts';
import { masterKeyIn, promoteMasterKey } from '../secrets/index.ts';

export interface Storage {
  databaseUrl: string;
  masterKey: Buffer;
  close(): Promise<void>;
}

/** The database and the master key that the settings name, or else those of the data folder. */
export async function openStorage({ dataDir, databaseUrl, masterKey }: Config): Promise<Storage> {
  const postgres = databaseUrl ? { url: databaseUrl, stop: async () => {} } : await startEmbeddedPostgres({ dataDir });
  try {
    // A rotation that died after its commit left this step undone.
    if (!masterKey) await promoteMasterKey(dataDir, () => fingerprintAt(postgres.url));
    return { databaseUrl: postgres.url, masterKey: masterKey ?? (await masterKeyIn(dataDir)), close: postgres.stop };
  } catch (error) {
    await postgres.stop();
    throw error;
  }
}

async function fingerprintAt(url: string): Promise<string | null> {
  const db = await Database.open(url, pino({ enabled: false }), { poolSize: 1 });
  return fingerprintInUse(db).finally(() => db.close());
}

/** Rethrows an unreachable database or a refused login as a `SetupError`. Any other error passes unchanged. */
export function explainDatabaseError(error: unknown): never {
  // Class 28 is a refused login, 3D an unknown database, and 42501 a missing right.
  const isRefused = /^(28|3D|42501)/.test(codeOf(error));
  if (error instanceof SetupError || (!isRefused && !isUnavailable(error))) throw error;
  throw new SetupError(
    `The database cannot be used: ${messageOf(error)}. Check DATABASE_URL and the server that it names.`,
  );
}
