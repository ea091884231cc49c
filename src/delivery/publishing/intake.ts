import { Refusal } from '../../base/errors.ts';
import { checkEvent, type EventInput, type NewEvent, type Rules } from './check-event.ts';
import type { Published, Publisher } from './publisher.ts';

/** While one commit waits for the disk, the next is already being written. */
const COMMITS_AT_ONCE = 2;
const EVENTS_PER_COMMIT = 2000;
const BYTES_PER_COMMIT = 8 * 1024 * 1024;
/** About what an event costs in memory beside its payload. */
const EVENT_OVERHEAD_BYTES = 512;

interface Call {
  events: NewEvent[];
  bytes: number;
  resolve(results: Published[]): void;
  reject(error: unknown): void;
}

/** Takes events in. Callers that arrive while a commit is under way share the next one. */
export class Intake {
  private readonly waiting: Call[] = [];
  private pendingBytes = 0;
  private commits = 0;

  constructor(
    private readonly publisher: Publisher,
    private readonly rules: Rules,
  ) {}

  /** Stores all the events or none, and resolves once they are durably committed. */
  async publish(inputs: EventInput[]): Promise<Published[]> {
    const { limits } = this.rules;
    if (inputs.length > limits.batchEvents) {
      const problem = `has ${inputs.length} events, and the limit is ${limits.batchEvents}. Split the batch.`;
      throw new Refusal('LIMIT_EXCEEDED', `inputs: ${problem}`);
    }
    if (this.pendingBytes > limits.pendingPublishBytes) {
      throw new Refusal(
        'UNAVAILABLE',
        'Events arrive faster than they can be stored. Nothing was stored; send again shortly.',
      );
    }
    const events = inputs.map((input, i) => checkEvent(inputs.length > 1 ? `inputs[${i}].` : '', input, this.rules));
    const bytes = events.reduce((sum, { payload }) => sum + payload.length + EVENT_OVERHEAD_BYTES, 0);
    this.pendingBytes += bytes;
    return new Promise((resolve, reject) => this.enqueue({ events, bytes, resolve, reject }));
  }

  private enqueue(call: Call): void {
    if (this.waiting.push(call) === 1) setImmediate(() => this.startCommits());
  }

  private startCommits(): void {
    while (this.waiting.length > 0 && this.commits < COMMITS_AT_ONCE) void this.commit(this.nextShare());
  }

  private nextShare(): Call[] {
    let count = 0;
    for (let events = 0, bytes = 0; events < EVENTS_PER_COMMIT && bytes < BYTES_PER_COMMIT; count++) {
      const call = this.waiting[count];
      if (!call) break;
      events += call.events.length;
      bytes += call.bytes;
    }
    return this.waiting.splice(0, count);
  }

  private async commit(calls: Call[]): Promise<void> {
    this.commits++;
    try {
      const results = await this.publisher.commit(calls.map(({ events }) => events));
      results.forEach((result, i) => {
        const call = calls[i]!;
        if (Array.isArray(result)) this.release(call).resolve(result);
        else if (result instanceof Refusal) this.release(call).reject(result);
        else void result.until.then(() => this.enqueue(call));
      });
    } catch (error) {
      for (const call of calls) this.release(call).reject(error);
    }
    this.commits--;
    this.startCommits();
  }

  private release(call: Call): Call {
    this.pendingBytes -= call.bytes;
    return call;
  }
}
