import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError } from '../../base/errors.ts';
import { ensureCluster, USER } from './cluster.ts';
import { checkSocketDir, locateFolder, PORT, prepareFolder, type Folder } from './folder.ts';
import { disownLock, isListening, readLock } from './lock.ts';
import { keepRunning, Programs, type Program } from './programs.ts';
import { DEFAULT_SETTINGS, type Settings } from './settings.ts';

const POLL_MS = 20;
/** Ample for a server that has just lost its owner to begin stopping, and for a new one to open its socket. */
const SETTLE_MS = 2000;
const MAX_WAIT_MS = 120_000;
const LOCKED = /lock file .* (already exists|is empty)|shared memory block .* is still in use/;

export interface EmbeddedOptions {
  dataDir: string;
  /** Laid over the defaults. */
  settings?: Settings;
}

export interface EmbeddedPostgres {
  url: string;
  /** Where the cluster's files are. */
  directory: string;
  stop(): Promise<void>;
}

/** Starts a private Postgres in the data folder, making it on first use. It stops when this process ends. */
export async function startEmbeddedPostgres({ dataDir, settings }: EmbeddedOptions): Promise<EmbeddedPostgres> {
  try {
    const { folder, account } = await prepareFolder(dataDir);
    const programs = await Programs.for(folder, account);
    await ensureCluster(programs, settings?.fsync !== 'off');
    const stop = await keepRunning(() => startWhenFree(programs, { ...DEFAULT_SETTINGS, ...settings }));
    let stopped: Promise<void> | undefined;
    return {
      url: urlOf(folder),
      directory: folder.cluster,
      stop: () => (stopped ??= stop().then(() => removeSocketDir(folder))),
    };
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `Embedded Postgres could not start in ${dataDir}: ${messageOf(error)}\n` +
        'Mend that, choose another folder with HOOKWRIGHT_DATA_DIR, or set DATABASE_URL to your own Postgres.',
    );
  }
}

/** The URL of the server that some process is running in this data folder, if there is one. */
export async function findEmbeddedPostgres(dataDir: string): Promise<string | null> {
  const folder = await locateFolder(dataDir).catch(() => null);
  if (!folder || (await readLock(folder)).status !== 'ready' || !(await isListening(folder))) return null;
  await checkSocketDir(folder);
  return urlOf(folder);
}

/** Whether a database has been made in this data folder. */
export async function hasEmbeddedPostgres(dataDir: string): Promise<boolean> {
  const folder = await locateFolder(dataDir).catch(() => null);
  return folder !== null && existsSync(folder.cluster);
}

/** The port and SSL mode are spelled out so that PGPORT and PGSSLMODE cannot interfere. */
function urlOf({ socketDir }: Folder): string {
  return `postgresql://${USER}@localhost:${PORT}/postgres?host=${encodeURIComponent(socketDir)}&sslmode=disable`;
}

/** Waits out a server that is stopping, takes over from one that crashed, and gives way to one that is in use. */
async function startWhenFree(programs: Programs, settings: Settings): Promise<Program> {
  const { folder } = programs;
  const startMs = performance.now();
  for (let waitedMs = 0; waitedMs < MAX_WAIT_MS; waitedMs = performance.now() - startMs) {
    const isSettled = waitedMs > SETTLE_MS;
    if (await isListening(folder)) {
      const { status } = await readLock(folder);
      if (isSettled && (status === 'ready' || status === 'starting')) break;
    } else {
      if (isSettled) await disownLock(folder);
      const server = launch(programs, settings);
      if (await becomesReady(server, folder)) return server;
      const { output } = await server.ended;
      if (!LOCKED.test(output)) throw new Error(`${output}\nIts log is in ${folder.cluster}/log.`);
    }
    await sleep(5 * POLL_MS);
  }
  throw new SetupError(
    `Another Hookwright process is using the database in ${folder.path}. Stop it, or choose another folder with ` +
      'HOOKWRIGHT_DATA_DIR. To run several processes together, give them all one DATABASE_URL.',
  );
}

function launch(programs: Programs, settings: Settings): Program {
  const { cluster, socketDir } = programs.folder;
  const access = {
    listen_addresses: '',
    port: PORT,
    unix_socket_directories: `"${programs.spell(socketDir).replaceAll('"', '""')}"`,
    unix_socket_permissions: '0700',
  };
  const options = Object.entries({ ...access, ...settings }).map(([name, value]) => `--${name}=${value}`);
  return programs.start('postgres', ['-D', programs.spell(cluster), ...options]);
}

/** Has no deadline, because recovery after a crash takes as long as it takes. */
async function becomesReady(server: Program, folder: Folder): Promise<boolean> {
  while (!(await Promise.race([server.ended, sleep(POLL_MS)]))) {
    const { pid, status } = await readLock(folder);
    if (pid === server.pid && status === 'ready' && (await isListening(folder))) return true;
  }
  return false;
}

async function removeSocketDir({ path, socketDir }: Folder): Promise<void> {
  if (socketDir !== path) await rm(socketDir, { recursive: true, force: true });
}
