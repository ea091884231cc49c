import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findBinaries } from './binaries.ts';
import type { Account, Folder } from './folder.ts';

/**
 * Becomes the program, and leaves behind a watcher that interrupts it when standard input closes. Node holds the
 * other end of that pipe, so it closes however Node ends. To Postgres an interrupt means a clean, fast shutdown.
 */
const TETHER = 'exec 4<&0; ( (read -r _ <&4; kill -INT $$) >/dev/null 2>&1 & ); exec "$@" 4<&- </dev/null';
const MAX_OUTPUT_CHARS = 4000;
const RESTART_AFTER_MS = 1000;

export interface Program {
  pid: number | undefined;
  /** Settles when the program has ended, with the last of what it wrote to standard error. */
  ended: Promise<{ isSuccess: boolean; output: string }>;
  stop(): Promise<void>;
}

/** Runs Postgres's programs on one folder, and never for longer than this process lives. */
export class Programs {
  private constructor(
    readonly folder: Folder,
    private readonly binaries: string,
    private readonly account?: Account,
  ) {}

  static async for(folder: Folder, account?: Account): Promise<Programs> {
    return new Programs(folder, await findBinaries(account), account);
  }

  /**
   * How a program must spell `path`. The account that root hands over to may not enter the folders above its own,
   * so it inherits its own as an open descriptor. The data then stays where it was asked to be, and owner-only.
   */
  spell(path: string): string {
    const isInherited = this.account && process.platform === 'linux' && path.startsWith(this.folder.path);
    return isInherited ? join('/proc/self/fd/3', path.slice(this.folder.path.length)) : path;
  }

  start(name: 'initdb' | 'postgres', args: string[]): Program {
    const descriptor = openSync(this.folder.path, 'r');
    const child = spawn('/bin/sh', ['-c', TETHER, 'sh', join(this.binaries, name), ...args], {
      ...this.account,
      cwd: '/',
      env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', TZ: 'UTC' },
      // Out of our process group: Ctrl-C must not stop the database while the service still has results to record.
      detached: true,
      stdio: ['pipe', 'ignore', 'pipe', descriptor],
    });
    closeSync(descriptor);

    let output = '';
    const note = (text: string): void => void (output = (output + text).slice(-MAX_OUTPUT_CHARS));
    child.stderr?.setEncoding('utf8').on('data', note);
    child.on('error', (error) => note(error.message));
    const ended: Program['ended'] = new Promise((resolve) =>
      child.on('close', (code) => resolve({ isSuccess: code === 0, output: output.trim() })),
    );
    return {
      pid: child.pid,
      ended,
      async stop() {
        child.stdin?.destroy();
        await ended;
      },
    };
  }
}

/** Starts a program, and again whenever it ends, as when the kernel kills it for memory. Returns the way to stop it. */
export async function keepRunning(start: () => Promise<Program>): Promise<() => Promise<void>> {
  let program = await start();
  let isWanted = true;
  const watching = (async () => {
    while (isWanted) {
      await program.ended;
      if (isWanted) await sleep(RESTART_AFTER_MS);
      if (isWanted) program = await start().catch(() => program);
    }
    await program.stop();
  })();
  return async () => {
    isWanted = false;
    await Promise.all([program.stop(), watching]);
  };
}
