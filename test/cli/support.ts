import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, jest } from '@jest/globals';
import { spawnCli } from '../support/process.ts';
import { until } from '../support/until.ts';

type Run = ReturnType<typeof spawnCli>;

/** A scratch folder, and a way to start commands that run until stopped. Both are cleared after the file's tests. */
export function useScratch() {
  // These tests start one process after another.
  jest.setTimeout(120_000);
  const folder = mkdtempSync(join(tmpdir(), 'hookwright-cli-'));
  const runs: Run[] = [];
  afterAll(async () => {
    await Promise.all(runs.map((run) => run.stop()));
    await rm(folder, { recursive: true, force: true });
  });

  /** Resolves once the command has printed `sign`. */
  async function start(args: string[], sign: string, options?: Parameters<typeof spawnCli>[1]): Promise<Run> {
    const run = spawnCli(args, { cwd: folder, ...options });
    runs.push(run);
    const hasPrinted = () => (run.stdout + run.stderr).includes(sign);
    await until(() => hasPrinted() || run.child.exitCode !== null, 60_000);
    if (!hasPrinted()) throw new Error(`It ended early: ${run.stderr}`);
    return run;
  }
  return { folder, start };
}

export const jsonLines = (text: string) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
