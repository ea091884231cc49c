import type { Outcome } from '../../base/outcome.ts';
import type { Webhook } from '../../entities/webhook.ts';

const FIRST_WINDOW = 2;
/** Timers fire late. Without this much catching up, a high rate could never be reached. */
const CATCH_UP_MS = 10;

type Settings = Pick<Webhook, 'maxConcurrency' | 'ratePerSecond'>;

/** How many requests one webhook may have under way, and when it may start the next. */
export class Pace {
  /** Used when the webhook sets no concurrency. It grows with answers, so a receiver that hangs ties up little. */
  private window = FIRST_WINDOW;

  constructor(
    private readonly defaultConcurrency: number,
    private lastStartMs: number,
  ) {}

  concurrency({ maxConcurrency }: Settings): number {
    return maxConcurrency ?? Math.min(this.window, this.defaultConcurrency);
  }

  nextStartMs({ ratePerSecond }: Settings): number {
    return ratePerSecond ? this.lastStartMs + 1000 / ratePerSecond : 0;
  }

  started(settings: Settings, nowMs: number): void {
    const dueMs = this.nextStartMs(settings);
    this.lastStartMs = nowMs - dueMs <= CATCH_UP_MS ? dueMs : nowMs;
  }

  ended({ status, errorCode }: Outcome): void {
    if (errorCode === 'TIMEOUT') this.window = Math.max(FIRST_WINDOW, this.window >> 1);
    else if (status > 0 || !errorCode) this.window = Math.min(this.defaultConcurrency, this.window + 1);
  }
}
