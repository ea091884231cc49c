import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { codeOf } from '../../base/errors.ts';
import type { Answer, Task } from './thread-main.ts';

const MAX_THREADS = 3;
const IDLE_MS = 60_000;
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 192, maxYoungGenerationSizeMb: 8 };

/** jiti finds the module both as TypeScript, in the source, and as JavaScript, in a build. */
const START = `
  const { workerData: url } = require('node:worker_threads');
  require('node:module').createRequire(url)('jiti').createJiti(url).import('./thread-main');
`;

interface Job {
  task: Task;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

/** Threads for heavy work on schemas, started on demand. A tenant has one at a time, and tenants go round robin. */
export class SchemaThreads {
  /** The tenant that is served next comes first. */
  private readonly waiting = new Map<string, Job[]>();
  private readonly busy = new Map<string, Worker>();
  private readonly idle: { worker: Worker; timer: NodeJS.Timeout }[] = [];
  private readonly closing = new AbortController();

  constructor(private readonly timeoutMs: number) {}

  run(tenantId: string, task: Task): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.closing.signal.throwIfAborted();
      if (!this.waiting.has(tenantId)) this.waiting.set(tenantId, []);
      this.waiting.get(tenantId)!.push({ task, resolve, reject });
      this.startJobs();
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    for (const jobs of this.waiting.values()) for (const job of jobs) job.reject(this.closing.signal.reason);
    this.waiting.clear();
    const workers = [...this.busy.values()];
    while (this.idle.length > 0) workers.push(this.takeIdle()!);
    await Promise.all(workers.map((worker) => worker.terminate()));
  }

  private startJobs(): void {
    for (const [tenantId, jobs] of this.waiting) {
      if (this.busy.size >= MAX_THREADS) return;
      if (this.busy.has(tenantId)) continue;
      const job = jobs.shift()!;
      if (jobs.length === 0) this.waiting.delete(tenantId);
      void this.perform(tenantId, job);
    }
  }

  private async perform(tenantId: string, { task, resolve, reject }: Job): Promise<void> {
    try {
      const worker =
        this.takeIdle() ??
        new Worker(START, { eval: true, workerData: import.meta.url, execArgv: [], resourceLimits: RESOURCE_LIMITS });
      this.busy.set(tenantId, worker);
      worker.postMessage([task, this.timeoutMs]);
      const [answer] = await once(worker, 'message', { signal: this.closing.signal });
      this.keepIdle(worker);
      resolve(answer);
    } catch (error) {
      if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') resolve({ ranOutOf: 'memory' });
      else reject(error);
    }
    this.busy.delete(tenantId);
    const rest = this.waiting.get(tenantId);
    if (this.waiting.delete(tenantId)) this.waiting.set(tenantId, rest!);
    this.startJobs();
  }

  /** The one that worked last, so that those which are not needed end. */
  private takeIdle(): Worker | undefined {
    const last = this.idle.pop();
    clearTimeout(last?.timer);
    return last?.worker;
  }

  private keepIdle(worker: Worker): void {
    const timer = setTimeout(() => void this.idle.shift()!.worker.terminate(), IDLE_MS);
    this.idle.push({ worker, timer: timer.unref() });
  }
}
