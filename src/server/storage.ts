import { startEmbeddedPostgres } from '../db/embedded/index.ts';
import type { Config } from '../config/index.ts';
import { masterKeyIn } from '../secrets/index.ts';

export interface Storage {
  databaseUrl: string;
  masterKey: Buffer;
  close(): Promise<void>;
}

/** The database and the master key that the settings name, or else those of the data folder. */
export async function openStorage(config: Config): Promise<Storage> {
  const { dataDir, databaseUrl } = config;
  const masterKey = config.masterKey ?? (await masterKeyIn(dataDir));
  if (databaseUrl) return { databaseUrl, masterKey, close: async () => {} };
  const postgres = await startEmbeddedPostgres({ dataDir });
  return { databaseUrl: postgres.url, masterKey, close: () => postgres.stop() };
}
