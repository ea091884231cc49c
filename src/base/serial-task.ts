import { setImmediate, setTimeout } from 'node:timers/promises';
import { messageOf } from './errors.ts';

const RETRY_MS = 250;

/**
 * Runs `work` after `schedule()`, never twice at once. All calls during a run share the next one, so work is
 * batched under load and starts at once when idle. A run that throws is repeated, and reported
 * unless the run before it failed in the same way.
 */
export class SerialTask {
  private running?: Promise<void>;
  private isScheduled = false;
  private isStopped = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly report: (error: unknown) => void,
  ) {}

  schedule(): void {
    this.isScheduled = true;
    this.running ??= this.run();
  }

  /** Lets the current run end, and starts no other. */
  async stop(): Promise<void> {
    this.isStopped = true;
    await this.running;
  }

  private async run(): Promise<void> {
    await setImmediate();
    let lastError: string | null = null;
    while (this.isScheduled && !this.isStopped) {
      this.isScheduled = false;
      try {
        await this.work();
        lastError = null;
      } catch (error) {
        if (lastError !== messageOf(error)) this.report(error);
        lastError = messageOf(error);
        this.isScheduled = true;
        await setTimeout(RETRY_MS);
      }
    }
    this.running = undefined;
  }
}
