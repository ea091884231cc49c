import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmod, chown, lstat, mkdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SetupError } from '../../base/errors.ts';

export const run = promisify(execFile);

/** Only part of the socket's name: the server opens no TCP port. */
export const PORT = 5432;
export const SOCKET_NAME = `.s.PGSQL.${PORT}`;
/** The limit of macOS, which is a little below that of Linux. */
const MAX_SOCKET_PATH_BYTES = 103;

export interface Account {
  uid: number;
  gid: number;
}

/** The `postgres` folder inside the data folder. Only its owner can enter it, which is what guards the socket. */
export interface Folder {
  path: string;
  /** The cluster: what Postgres calls its data directory. */
  cluster: string;
  /** `path`, unless that is too long for a socket. */
  socketDir: string;
}

export async function locateFolder(dataDir: string): Promise<Folder> {
  const path = join(await realpath(dataDir), 'postgres');
  const isShort = Buffer.byteLength(join(path, SOCKET_NAME)) <= MAX_SOCKET_PATH_BYTES;
  // Not os.tmpdir(): every process must arrive at the same short path, whatever its environment.
  const socketDir = isShort ? path : `/tmp/hookwright-${createHash('sha256').update(path).digest('hex').slice(0, 24)}`;
  return { path, cluster: join(path, 'data'), socketDir };
}

/** Makes the folder if need be. Postgres refuses to run as root, so root is also given the account to run it as. */
export async function prepareFolder(dataDir: string): Promise<{ folder: Folder; account?: Account }> {
  await mkdir(join(dataDir, 'postgres'), { recursive: true, mode: 0o700 });
  const folder = await locateFolder(dataDir);
  await chmod(folder.path, 0o700);
  const account = process.getuid?.() === 0 ? await unprivilegedOwner(folder.path) : undefined;
  const isNew = await mkdir(folder.socketDir, { recursive: true, mode: 0o700 });
  if (isNew && account) await chown(folder.socketDir, account.uid, account.gid);
  await checkSocketDir(folder);
  return { folder, account };
}

/** Anyone can make a folder in /tmp, and could pose as the database from it. */
export async function checkSocketDir({ path, socketDir }: Folder): Promise<void> {
  if (socketDir === path) return;
  const [ours, found] = await Promise.all([stat(path), lstat(socketDir)]);
  if (found.isDirectory() && found.uid === ours.uid && (found.mode & 0o077) === 0) return;
  throw new SetupError(`${socketDir} is not private to the database. Remove it, or use a shorter HOOKWRIGHT_DATA_DIR.`);
}

async function unprivilegedOwner(path: string): Promise<Account> {
  const owner = await stat(path);
  if (owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  const idOfNobody = async (flag: string): Promise<number> => Number((await run('id', [flag, 'nobody'])).stdout);
  const [uid, gid] = await Promise.all([idOfNobody('-u'), idOfNobody('-g')]);
  await run('chown', ['-R', `${uid}:${gid}`, path]);
  return { uid, gid };
}
