import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { SOCKET_NAME, type Folder } from './folder.ts';

const NO_SUCH_PID = String(2 ** 31 - 1);
const STATUS_LINE = 7;

const lockFile = (folder: Folder): string => join(folder.cluster, 'postmaster.pid');
const lockText = (folder: Folder): Promise<string> => readFile(lockFile(folder), 'utf8').catch(() => '');

/** What Postgres's own lock file says. `status` is "starting", "ready" or "stopping"; a crash leaves it as it was. */
export async function readLock(folder: Folder): Promise<{ pid: number; status?: string }> {
  const lines = (await lockText(folder)).split('\n');
  return { pid: Number(lines[0]), status: lines[STATUS_LINE]?.trim() };
}

/** Unlike a pid, a socket that answers proves that a server is alive. */
export async function isListening(folder: Folder): Promise<boolean> {
  const socket = connect(join(folder.socketDir, SOCKET_NAME));
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/**
 * After a crash, the pid in the lock file may pass to an unrelated process, as it often does in a container.
 * Only the pid is struck out: the rest lets Postgres check that no process of the old server still has the data open.
 */
export async function disownLock(folder: Folder): Promise<void> {
  const text = await lockText(folder);
  if (/^\d/.test(text)) await writeFile(lockFile(folder), text.replace(/^\d+/, NO_SUCH_PID), { flag: 'r+' });
  else await rm(lockFile(folder), { force: true });
  await rm(join(folder.socketDir, `${SOCKET_NAME}.lock`), { force: true });
}
