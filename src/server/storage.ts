import { pino } from 'pino';
import type { Config } from '../config/index.ts';
import { Database } from '../db/database.ts';
import { startEmbeddedPostgres } from '../db/embedded/index.ts';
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
