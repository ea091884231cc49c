import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Api } from './api.ts';
import { ADMIN_KEY, MASTER_KEY } from './keys.ts';
import { until } from './until.ts';

const mainPath = () => `${process.env.TEST_PACKAGE}/dist/cli/main.js`;

interface Options {
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string | Buffer;
}

/** Runs the `hookwright` command as a process of its own, with none of this one's settings. */
export function spawnCli(args: string[], { env, cwd, input }: Options = {}) {
  const { PATH, HOME } = process.env;
  const child = spawn(process.execPath, [mainPath(), ...args], { cwd, env: { PATH, HOME, ...env } });
  child.stdin.end(input);
  const run = {
    child,
    stdout: '',
    stderr: '',
    /** The exit code, or null after a signal. */
    exited: once(child, 'close').then(([code]) => code as number | null),
    stop: (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), run.exited),
  };
  child.stdout.setEncoding('utf8').on('data', (text) => (run.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => {
    run.stderr += text;
    if (process.env.TEST_LOG) process.stderr.write(text);
  });
  return run;
}

export async function runCli(args: string[], options?: Options) {
  const run = spawnCli(args, options);
  return { code: await run.exited, stdout: run.stdout, stderr: run.stderr };
}

/** `hookwright serve --dev` on a free port. The caller must stop it. */
export async function startProcess(
  databaseUrl: string | undefined,
  { args = [], env, cwd }: Options & { args?: string[] } = {},
) {
  const settings = {
    PORT: '0',
    DATABASE_URL: databaseUrl,
    HOOKWRIGHT_ADMIN_KEY: ADMIN_KEY,
    HOOKWRIGHT_MASTER_KEY: MASTER_KEY,
  };
  const run = spawnCli(['serve', '--dev', ...args], { cwd, env: { ...settings, ...env } });
  const urlOf = () => /running at (\S+)/.exec(run.stdout)?.[1];
  await until(() => urlOf() || run.child.exitCode !== null, 60_000).catch(() => run.stop('SIGKILL'));
  const url = urlOf();
  if (!url) throw new Error(`The service did not start: ${run.stderr}`);
  return Object.assign(run, { url, api: new Api(url, ADMIN_KEY) });
}
