import { Refusal } from '../../base/errors.ts';
import { HardLimit } from '../../base/hard-limit.ts';
import type { Hold } from './byte-budget.ts';
import type { Quota } from './quota.ts';

/** About what an object or a field costs in memory beside its text. */
const OVERHEAD_BYTES = 16;

/** What a field of a result costs in memory. */
const FIELD_BYTES = 48;
/** An operation that could return no more fields than this need not wait for room. */
const UNCOUNTED_FIELDS = 10_000;
const UNCOUNTED_COPY_BYTES = 16 * 1024;
const LARGE_BYTES = 256 * 1024;

/** Roughly, the memory that a row takes. */
export function bytesOf(value: unknown): number {
  if (typeof value === 'string') return OVERHEAD_BYTES + value.length;
  if (ArrayBuffer.isView(value)) return OVERHEAD_BYTES + value.byteLength;
  if (typeof value !== 'object' || value === null) return OVERHEAD_BYTES / 2;
  return Object.values(value).reduce((sum: number, inner) => sum + bytesOf(inner), OVERHEAD_BYTES);
}

/** The size of one operation's answer or of one update. What it loads counts against its tenant until it has been sent. */
export class Answer {
  /** The text that it holds so far. Aliases and shared rows can make that much more than was loaded. */
  private textBytes = 0;
  private hasManyFields = false;
  private loadedBytes = 0;
  private readonly hold: Hold;

  constructor(
    private readonly quota: Quota,
    private readonly mostBytes: number,
  ) {
    this.hold = quota.answerBytes.open();
  }

  get isLarge(): boolean {
    return this.hasManyFields || this.textBytes > LARGE_BYTES;
  }

  /** Before the operation runs, for the most fields that it could return. */
  reserveFields(count: number): Promise<void> | undefined {
    this.hasManyFields = count > UNCOUNTED_FIELDS;
    return this.hasManyFields ? this.room(count * FIELD_BYTES) : undefined;
  }

  /** For what is still to be loaded. */
  reserve(bytes: number): Promise<void> | undefined {
    this.check((this.loadedBytes += bytes));
    return this.room(bytes);
  }

  /** For rows whose size shows only once they are loaded. Waiting would free nothing, so too many are refused. */
  addRows(rows: object[]): void {
    const { answerBytes, tenantApiBytes } = this.quota.limits;
    const bytes = bytesOf(rows);
    this.check((this.loadedBytes += bytes));
    if (this.quota.answerBytes.heldBytes + bytes > answerBytes + 2 * tenantApiBytes) {
      throw new Refusal('UNAVAILABLE', 'Too many of your answers are under way or unread. Send again shortly.');
    }
    this.hold.add(bytes);
  }

  addText(text: string): void {
    this.check((this.textBytes += text.length));
  }

  /** Before the answer is made into one string, in which shared text is repeated. */
  reserveCopies(): Promise<void> | undefined {
    const bytes = this.textBytes - this.loadedBytes;
    return bytes > UNCOUNTED_COPY_BYTES ? this.room(bytes) : undefined;
  }

  release(): void {
    this.hold.release();
  }

  /** Freed memory can wake many waiters at once, so each then waits for the throttle. */
  private room(bytes: number): Promise<void> | undefined {
    const room = this.hold.reserve(bytes);
    return (
      room &&
      Promise.allSettled([room])
        .then(() => this.quota.throttle.wait())
        .then(() => room)
    );
  }

  private check(bytes: number): void {
    if (bytes <= this.mostBytes) return;
    const problem = `The answer would hold more than ${this.mostBytes} bytes. Lower "first" on its lists.`;
    throw new HardLimit(problem);
  }
}
