import { open } from 'node:fs/promises';

/** Makes the names in a folder survive a power cut. Syncing a new file does not do that for its name. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}
