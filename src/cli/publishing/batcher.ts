import { HookwrightError, type Hookwright } from '../../client/index.ts';
import type { LineEvent } from '../../base/event-lines.ts';

const BATCH_EVENTS = 1000;
const BATCH_CHARS = 4 * 1024 * 1024;
/** These refuse the whole batch for one of its events, or for its size. */
const REFUSALS = ['BAD_USER_INPUT', 'CONFLICT', 'FORBIDDEN', 'LIMIT_EXCEEDED'];

interface Entry {
  line: number;
  event: LineEvent;
}

export class LineRefused extends Error {
  constructor(
    readonly line: number,
    problem: string,
  ) {
    super(problem);
  }
}

/** Publishes events in their order. One batch is under way while the next fills, so a slow source never waits. */
export class Batcher {
  readonly tally = { published: 0, duplicates: 0, deliveries: 0, lastLine: 0 };
  private waiting: Entry[] = [];
  private waitingChars = 0;
  private sending?: Promise<void>;
  private failure?: unknown;
  private onRoom?: () => void;
  private reportFailure!: (error: unknown) => void;
  /** Rejects as soon as a batch fails, for a reader that is waiting for input. */
  readonly failed = new Promise<never>((_resolve, reject) => (this.reportFailure = reject));

  constructor(
    private readonly client: Hookwright,
    private readonly onProgress: (events: number) => void,
  ) {}

  /** Resolves when there is room for another. */
  async add(entry: Entry): Promise<void> {
    if (this.failure) throw this.failure;
    this.waiting.push(entry);
    this.waitingChars += entry.event.payload.length;
    const isFull = this.waiting.length >= BATCH_EVENTS || this.waitingChars >= BATCH_CHARS;
    const room = isFull && new Promise<void>((resolve) => (this.onRoom = resolve));
    this.sending ??= this.drain();
    await room;
  }

  async finish(): Promise<void> {
    await this.sending;
    if (this.failure) throw this.failure;
  }

  private async drain(): Promise<void> {
    try {
      while (this.waiting.length > 0) {
        const batch = this.waiting;
        [this.waiting, this.waitingChars] = [[], 0];
        this.onRoom?.();
        await this.send(batch);
      }
    } catch (error) {
      this.reportFailure((this.failure = error));
      this.onRoom?.();
    }
    this.sending = undefined;
  }

  /** A refused batch is halved until it fits or the one bad event is found, so that all before it are published. */
  private async send(batch: Entry[]): Promise<void> {
    try {
      for (const { duplicate, deliveryCount } of await this.client.publishBatch(batch.map(({ event }) => event))) {
        this.tally[duplicate ? 'duplicates' : 'published']++;
        if (!duplicate) this.tally.deliveries += deliveryCount;
      }
      this.tally.lastLine = batch.at(-1)!.line;
      this.onProgress(this.tally.published + this.tally.duplicates);
    } catch (error) {
      if (!(error instanceof HookwrightError) || error.isTemporary || !REFUSALS.includes(error.code)) throw error;
      if (batch.length === 1) {
        throw new LineRefused(batch[0]!.line, `was refused: ${error.message.replace(/^inputs\[0]\./, '')}`);
      }
      const half = Math.ceil(batch.length / 2);
      await this.send(batch.slice(0, half));
      await this.send(batch.slice(half));
    }
  }
}
