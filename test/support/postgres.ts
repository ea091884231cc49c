import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBinaries } from '../../src/db/embedded/binaries.ts';
import { prepareFolder, run } from '../../src/db/embedded/folder.ts';
import { freePort } from './ports.ts';

/** A throwaway folder, with the account to run a server in it as: neither Postgres nor PgBouncer runs as root. */
export async function createServerFolder() {
  const path = await mkdtemp(join(tmpdir(), 'hookwright-server-'));
  const { account } = await prepareFolder(path);
  const own = async (file: string) => account && chown(file, account.uid, account.gid);
  await own(path);
  return {
    path,
    account,
    async write(name: string, text: string) {
      await writeFile(join(path, name), text, { mode: 0o600 });
      await own(join(path, name));
      return join(path, name);
    },
    remove: () => rm(path, { recursive: true }),
  };
}

interface Options {
  /** The folder of its programs. Default: the embedded ones. */
  bin?: string;
  settings?: Record<string, string | number>;
  /** Put into its data directory, by name. */
  files?: Record<string, string>;
}

/** A throwaway Postgres on a loopback port, for what the embedded one cannot be made to do. */
export async function startPostgres({ bin, settings = {}, files = {} }: Options = {}) {
  const folder = await createServerFolder();
  const programs = bin ?? (await findBinaries(folder.account));
  const data = join(folder.path, 'data');
  const call = (name: string, ...args: string[]) =>
    run(join(programs, name), ['-D', data, ...args], { ...folder.account, cwd: '/' });
  await call('initdb', '--username=postgres', '--encoding=UTF8', '--locale=C', '--auth=trust', '--no-sync');
  const port = await freePort();
  const all = { listen_addresses: '127.0.0.1', port, unix_socket_directories: folder.path, fsync: 'off', ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  for (const [name, text] of Object.entries({ ...files, 'postgresql.auto.conf': lines.join('') })) {
    await folder.write(join('data', name), text);
  }
  await call('pg_ctl', 'start', '--log', join(folder.path, 'log'));
  return {
    port,
    socketDir: folder.path,
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    stop: () => call('pg_ctl', 'stop', '--mode=immediate').then(folder.remove),
  };
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
