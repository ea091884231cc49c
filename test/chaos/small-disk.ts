import { mkdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../../src/db/embedded/folder.ts';

const SPARE_KB = 256 * 1024;

/** Moves a folder onto a tmpfs that is a little larger than it, so that filling it cannot fill the machine's disk. */
export async function moveToSmallDisk(folder: string, defer: (cleanUp: () => unknown) => void) {
  const sizeKb = parseInt((await run('du', ['-sk', folder])).stdout) + SPARE_KB;
  const [aside, ballast] = [`${folder}.aside`, join(folder, 'ballast')];
  await rename(folder, aside);
  await mkdir(folder);
  await run('mount', ['-t', 'tmpfs', '-o', `size=${sizeKb}k`, 'tmpfs', folder]);
  let isMounted = true;
  defer(() => isMounted && run('umount', ['--lazy', folder]));
  await run('cp', ['-a', `${aside}/.`, folder]);
  await rm(aside, { recursive: true });
  return {
    async fill() {
      const megabytes = Array(Math.ceil(sizeKb / 1024)).fill(Buffer.alloc(1024 * 1024));
      await writeFile(ballast, megabytes).catch((error) => {
        if (error.code !== 'ENOSPC') throw error;
      });
    },
    free: () => rm(ballast),
    async moveBack() {
      await run('cp', ['-a', folder, aside]);
      await run('umount', [folder]);
      isMounted = false;
      await rmdir(folder);
      await rename(aside, folder);
    },
  };
}
