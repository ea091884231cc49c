import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findEmbeddedPostgres } from '../../db/embedded/index.ts';

/*
 * How commands find the service that runs on the embedded database. Whoever can read this owner-only file can also
 * open the database beside it, so the key in it gives them nothing more.
 */

export interface LocalService {
  url: string;
  key: string;
}

const pathIn = (dataDir: string): string => join(dataDir, 'service.json');

export async function announceService(dataDir: string, service: LocalService): Promise<void> {
  await withdrawService(dataDir);
  await writeFile(pathIn(dataDir), JSON.stringify(service), { mode: 0o600, flag: 'wx' });
}

export function withdrawService(dataDir: string): Promise<void> {
  return rm(pathIn(dataDir), { force: true });
}

export async function findService(dataDir: string): Promise<LocalService | null> {
  // A service that was killed leaves its file behind, and its port may have passed to another program.
  if (!(await findEmbeddedPostgres(dataDir))) return null;
  return readFile(pathIn(dataDir), 'utf8')
    .then((text) => JSON.parse(text) as LocalService)
    .catch(() => null);
}
