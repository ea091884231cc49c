import { setTimeout as sleep } from 'node:timers/promises';

/** How long one tenant's work may run before the event loop is left to the others. */
const SLICE_MS = 10;

/** Node runs these callbacks only once no promise has a reaction left to run. */
function promisesSettled(): Promise<void> {
  return new Promise((resolve) => process.nextTick(resolve));
}

/**
 * Holds one tenant's work to half of the thread's time. Yielding between pieces would not do: another tenant's delivery
 * needs many rounds of the event loop, and would wait for a piece in each. So every slice is followed by a pause as long.
 * Unlike `base/time-slices.ts`, which steps through generators, this paces async code that it cannot interrupt.
 */
export class Throttle {
  private waiters: (() => void)[] = [];
  private isRunning = false;
  /** When the pauses that are owed for the work so far will have passed. */
  private restedAtMs = 0;

  constructor(private readonly time = { nowMs: (): number => performance.now(), sleep: (ms: number) => sleep(ms) }) {}

  /** Resolves when the tenant may run. It is charged for what the caller does until it next awaits I/O or this. */
  wait(): Promise<void> {
    const ready = new Promise<void>((resolve) => this.waiters.push(resolve));
    if (!this.isRunning) void this.run();
    return ready;
  }

  private async run(): Promise<void> {
    const { time } = this;
    this.isRunning = true;
    // Twice: the first may resolve before other pending promise callbacks, whose time is not this tenant's.
    await promisesSettled();
    await promisesSettled();
    while (this.waiters.length > 0) {
      const { waiters } = this;
      this.waiters = [];
      for (const start of waiters) {
        const owedMs = this.restedAtMs - time.nowMs();
        if (owedMs > SLICE_MS) await time.sleep(owedMs);
        const startMs = time.nowMs();
        start();
        await promisesSettled();
        this.restedAtMs = Math.max(this.restedAtMs, startMs) + 2 * (time.nowMs() - startMs);
      }
    }
    this.isRunning = false;
  }
}
