import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, SetupError } from '../base/errors.ts';
import { syncFolder } from '../base/files.ts';
import { decodeMasterKey, MASTER_KEY_BYTES } from '../base/master-key.ts';

/** The master key kept in the data folder, made on first use. */
export async function masterKeyIn(dataDir: string): Promise<Buffer> {
  const path = join(dataDir, 'master.key');
  try {
    if (!existsSync(path)) await create(path);
    const key = decodeMasterKey(await readFile(path, 'utf8'));
    if (!key) throw new Error(`it is not ${MASTER_KEY_BYTES} bytes in base64, so restore it from a backup`);
    return key;
  } catch (error) {
    throw new SetupError(
      `The master key in ${path} cannot be used: ${messageOf(error)}. Or give the key in HOOKWRIGHT_MASTER_KEY.`,
    );
  }
}

async function create(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, `${randomBytes(MASTER_KEY_BYTES).toString('base64')}\n`, { mode: 0o600, flush: true });
  try {
    // Unlike a rename, a link never replaces a key that another process has just made.
    await link(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    await rm(draft);
  }
  await syncFolder(dirname(path));
}
