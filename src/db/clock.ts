import type { Clock } from '../base/clock.ts';

/** The database's time, read without a query, so that processes agree even when their own clocks do not. */
export class DatabaseClock implements Clock {
  private originMs = Date.now() - performance.now();

  constructor(private readonly offsetMs: () => number = () => 0) {}

  now(): number {
    return Math.floor(this.originMs + performance.now() + this.offsetMs());
  }

  /** The database took its reading between the question and the answer. Moves no further than that proves. */
  async adjust(readMs: () => Promise<number>): Promise<void> {
    const askedAt = performance.now();
    const databaseMs = await readMs();
    this.originMs = Math.min(Math.max(this.originMs, databaseMs - performance.now()), databaseMs - askedAt);
  }
}
