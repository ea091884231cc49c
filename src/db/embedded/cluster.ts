import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { syncFolder } from '../../base/files.ts';
import type { Programs } from './programs.ts';

export const USER = 'hookwright';
const DRAFT_PREFIX = 'draft-';

/** Builds the cluster under another name and then renames it, so that it is either whole or absent. */
export async function ensureCluster(programs: Programs, isDurable: boolean): Promise<void> {
  const { path, cluster } = programs.folder;
  if (!existsSync(cluster)) {
    const draft = join(path, DRAFT_PREFIX + randomUUID());
    const { isSuccess, output } = await programs.start('initdb', [
      `--pgdata=${programs.spell(draft)}`,
      `--username=${USER}`,
      '--encoding=UTF8',
      '--locale=C',
      '--auth-local=trust',
      '--auth-host=reject',
      ...(isDurable ? [] : ['--no-sync']),
    ]).ended;
    try {
      if (!isSuccess) throw new Error(output);
      await rename(draft, cluster);
      await syncFolder(path);
    } catch (error) {
      // Unless another start got there first.
      if (!existsSync(cluster)) throw error;
    }
  }
  const drafts = (await readdir(path)).filter((name) => name.startsWith(DRAFT_PREFIX));
  // A draft that is still being written may resist; the next start removes it.
  await Promise.allSettled(drafts.map((name) => rm(join(path, name), { recursive: true })));
}
