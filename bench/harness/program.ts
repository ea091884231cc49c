import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import type { Lifetime } from './lifetime.ts';
import { until } from './time.ts';

export const BENCH_DIR = join(import.meta.dirname, '..');
const KEPT_CHARS = 4000;
const STOP_WITHIN_MS = 30_000;

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** A child process that sees none of this one's settings. The run fails if it ends before it is told to. */
export class Program {
  readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private output = '';
  private isStopping = false;

  constructor(
    private readonly lifetime: Lifetime,
    private readonly name: string,
    [command, ...args]: [string, ...string[]],
    options: SpawnOptions = {},
  ) {
    this.child = spawn(command, args, { ...options, env: { PATH: process.env.PATH, ...options.env } });
    running.add(this.child);
    const note = (text: unknown): void => void (this.output = (this.output + String(text)).slice(-KEPT_CHARS));
    this.child.stdout?.on('data', note);
    this.child.stderr?.on('data', note);
    this.child.on('error', note);
    this.ended = new Promise((resolve) =>
      this.child.on('close', (code, signal) => {
        running.delete(this.child);
        if (!this.isStopping) lifetime.fail(new Error(`${name} ended with ${signal ?? code}:\n${this.output}`));
        resolve();
      }),
    );
    lifetime.defer(() => this.stop());
  }

  /** Runs one of the benchmark's own files, with `settings` as JSON in its first argument. */
  static ofScript(lifetime: Lifetime, file: string, settings: object, env?: NodeJS.ProcessEnv): Program {
    const args = ['--import=@swc-node/register/esm-register', file, JSON.stringify(settings)];
    return new Program(lifetime, file, [process.execPath, ...args], {
      cwd: BENCH_DIR,
      env,
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
  }

  get pid(): number {
    return this.child.pid!;
  }

  /** Waits until the program prints a match, and returns its first group. */
  async prints(pattern: RegExp): Promise<string> {
    const match = await until(`${this.name} to start`, () => {
      this.lifetime.signal.throwIfAborted();
      return pattern.exec(this.output);
    });
    return match[1] ?? '';
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    this.child.kill('SIGTERM');
    const timer = setTimeout(() => this.child.kill('SIGKILL'), STOP_WITHIN_MS);
    await this.ended;
    clearTimeout(timer);
  }
}
