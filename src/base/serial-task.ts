import { setImmediate, setTimeout } from 'node:timers/promises';
import { messageOf } from './errors.ts';

const RETRY_MS = 250;

/**
 * Runs `work` when kicked, never twice at once. Kicks that arrive during a run share the next one, which is how work
 * comes to be done in sets under load without waiting when idle. A run that throws is repeated, and reported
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
    let fault: string | null = null;
    while (this.isScheduled && !this.isStopped) {
      this.isScheduled = false;
      try {
        await this.work();
        fault = null;
      } catch (error) {
        if (fault !== messageOf(error)) this.report(error);
        fault = messageOf(error);
        this.isScheduled = true;
        await setTimeout(RETRY_MS);
      }
    }
    this.running = undefined;
  }
}
