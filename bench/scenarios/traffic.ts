import type { Figures } from '../harness/figures.ts';
import { inParallel, times } from '../harness/load.ts';
import { invoices } from '../harness/payloads.ts';
import { nowMs, until } from '../harness/time.ts';
import type { NewEvent, Sender } from '../senders/sender.ts';
import type { Trial } from '../trial.ts';

export const BATCH_EVENTS = 100;
const BATCH_BYTES = 2 * 1024 * 1024;
const BACKLOG_CALLERS = 4;

/** An endless series of events that goes round the tenants and the payloads. */
export class Traffic {
  constructor(
    private readonly tenants: string[],
    private readonly payloads = invoices(),
  ) {}

  event(index: number): NewEvent {
    const { tenants, payloads } = this;
    return {
      tenantId: tenants[index % tenants.length]!,
      type: 'invoice.paid',
      payload: payloads[index % payloads.length]!,
    };
  }

  /** Hands over `count` events in batches: of 100, or fewer if they are large. */
  inBatches(count: number, callers: number, publish: (events: NewEvent[]) => Promise<unknown>): Promise<void> {
    const largestBytes = Math.max(...this.payloads.map((payload) => payload.length));
    const size = Math.min(BATCH_EVENTS, Math.ceil(BATCH_BYTES / largestBytes));
    return inParallel(Math.ceil(count / size), callers, (batch) =>
      publish(times(Math.min(size, count - batch * size), (index) => this.event(batch * size + index))),
    );
  }

  /** Publishes to a sender that is paused, and returns the seconds that it took. */
  async buildBacklog(sender: Sender, count: number): Promise<number> {
    const startMs = nowMs();
    await this.inBatches(count, BACKLOG_CALLERS, (events) => sender.publishBatch(events));
    const seconds = (nowMs() - startMs) / 1000;
    await sender.settle?.();
    return seconds;
  }
}

export interface Flow {
  /** All that the receiver should have had by the end, a warm-up included. */
  deliveries: number;
  /** Default: as many as deliveries. */
  attempts?: number;
  /** Sets things going, and returns the time from which to count. Default: resumes the sender. */
  start?(): Promise<number>;
}

/** Times a flow up to the receipt of its last delivery, and then checks that the log has every attempt. */
export async function timeFlow(trial: Trial, sender: Sender, flow: Flow): Promise<{ seconds: number } & Figures> {
  const { deliveries, attempts = deliveries, start = () => sender.resume() } = flow;
  const { startMs, lastDeliveredMs, duplicates } = await trial.measure(sender, async () => ({
    startMs: await start(),
    ...(await trial.receiver.receives(deliveries)),
  }));
  const figures = { seconds: (lastDeliveredMs - startMs) / 1000, ...(duplicates > 0 && { duplicates }) };
  if (!sender.logTable) return figures;

  const count = `select count(*) from ${sender.logTable} where created_at >= $1`;
  const loggedMs = await until(`${attempts} attempts in the log`, async () => {
    const askedMs = nowMs();
    return (await trial.database.number(count, [trial.startedAt])) >= attempts ? askedMs : null;
  });
  return { ...figures, logLagMs: loggedMs - lastDeliveredMs };
}
