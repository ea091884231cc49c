import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, SetupError } from '../base/errors.ts';
import { syncFolder } from '../base/files.ts';
import { decodeMasterKey, MASTER_KEY_BYTES } from '../base/master-key.ts';
import { Vault } from './vault.ts';

/*
 * A rotation cannot commit to the database and the folder at once. So it first stages the new key as `master.key.next`,
 * and whoever then finds that the database uses that key promotes it. At every moment one of the two files fits.
 */

export const keyPathIn = (dataDir: string): string => join(dataDir, 'master.key');
const stagedPathIn = (dataDir: string): string => `${keyPathIn(dataDir)}.next`;

export function newMasterKey(): Buffer {
  return randomBytes(MASTER_KEY_BYTES);
}

/** The master key kept in the data folder, made on first use. */
export async function masterKeyIn(dataDir: string): Promise<Buffer> {
  const path = keyPathIn(dataDir);
  if (!existsSync(path)) await write(path, newMasterKey(), addName).catch((error) => unusable(path, messageOf(error)));
  return (await read(path))!;
}

export function findMasterKeyIn(dataDir: string): Promise<Buffer | null> {
  return read(keyPathIn(dataDir));
}

export function stageMasterKey(dataDir: string, key: Buffer): Promise<void> {
  return write(stagedPathIn(dataDir), key, rename);
}

/** Puts a staged key in force if the database uses it. Returns where the old one went, which older backups need. */
export async function promoteMasterKey(
  dataDir: string,
  fingerprintInUse: () => Promise<string | null>,
): Promise<string | null> {
  const [path, stagedPath] = [keyPathIn(dataDir), stagedPathIn(dataDir)];
  const staged = await read(stagedPath);
  if (!staged || new Vault(staged).fingerprint !== (await fingerprintInUse())) return null;
  const old = await read(path);
  const retiredPath = old && `${path}.${shortFingerprint(new Vault(old).fingerprint)}`;
  if (retiredPath) await addName(path, retiredPath);
  await rename(stagedPath, path);
  await syncFolder(dataDir);
  return retiredPath;
}

/** How messages and file names tell one key from another. */
export function shortFingerprint(fingerprint: string): string {
  return fingerprint.slice(0, 8);
}

function unusable(path: string, reason: string): never {
  throw new SetupError(
    `The master key in ${path} cannot be used: ${reason}. Or give the key in HOOKWRIGHT_MASTER_KEY.`,
  );
}

async function read(path: string): Promise<Buffer | null> {
  if (!existsSync(path)) return null;
  const text = await readFile(path, 'utf8').catch((error) => unusable(path, messageOf(error)));
  return (
    decodeMasterKey(text) ??
    unusable(path, `it is not ${MASTER_KEY_BYTES} bytes in base64, so restore it from a backup`)
  );
}

/** Unlike a rename, a link never replaces a key that another process has just made. */
async function addName(from: string, to: string): Promise<void> {
  await link(from, to).catch((error: unknown) => {
    if (!existsSync(to)) throw error;
  });
}

async function write(path: string, key: Buffer, place: (draft: string, path: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, `${key.toString('base64')}\n`, { mode: 0o600, flush: true });
  await place(draft, path).finally(() => rm(draft, { force: true }));
  await syncFolder(dirname(path));
}
