import DataLoader from 'dataloader';
import { byId } from '../../base/collections.ts';
import { ruleFor } from '../../policies/index.ts';
import { bodyOf, identityOf, type Content } from '../message.ts';
import { formBatch, readBatch } from '../sql/batches.ts';
import { readPayloads, type Due } from '../sql/read-ready.ts';
import type { SenderDeps } from './deps.ts';
import { exchange, type Exchange } from './exchange.ts';
import type { Work } from './lane.ts';
import type { Lease } from './lease.ts';

const PAYLOADS_AT_ONCE = 64;

/** A request that was made, and what came of it. */
export interface Result extends Work, Exchange {
  url: string;
  endedMs: number;
}

/** Whether the request needs the database before it can leave. */
export function needsLoading({ format, rows }: Work): boolean {
  return format === 'BATCH' || rows[0]!.payload === null;
}

/** KeyedMutex work into a request, and sends it. */
export class RequestSender {
  private readonly payloads = new DataLoader<string, string | null>(
    async (eventIds) => {
      const events = byId(await readPayloads(this.deps.hot, eventIds));
      return eventIds.map((id) => events.get(id)?.payload ?? null);
    },
    { cache: false, maxBatchSize: PAYLOADS_AT_ONCE },
  );

  constructor(
    private readonly deps: SenderDeps,
    private readonly lease: Lease,
  ) {}

  /** Null if the work went out of date before it could leave. Rejects only for a fault of our own. */
  async send(work: Work, onLoaded: (rows: Due[]) => void): Promise<Result | null> {
    const { lane, format } = work;
    let { rows } = work;
    if (needsLoading(work)) onLoaded((rows = await this.prepare(work)));
    const first = rows[0];
    if (!first) return null;

    const { target, policy } = lane;
    const body = Buffer.from(bodyOf(format, rows as Content[]));
    // The rows live until their result is committed, and need not keep a second copy of the body.
    for (const row of rows) row.payload = null;
    const { outcome, loggedHeaders } = await exchange(this.deps, target, {
      identity: identityOf(first, first.attemptCount + 1),
      body,
      timeoutMs: ruleFor(policy, first.eventType).timeoutMs,
      responseBodyChars: policy.responseBodyChars,
    });
    return { lane, format, rows, outcome, loggedHeaders, url: target.webhook.url, endedMs: this.deps.clock.now() };
  }

  /** The rows of the request with their payloads, or none if something has changed while they were fetched. */
  private async prepare(work: Work): Promise<Due[]> {
    const { lane } = work;
    const { target } = lane;
    const rows = work.format === 'BATCH' ? await this.batchOf(work) : work.rows;
    await Promise.all(rows.map(async (row) => (row.payload ??= await this.payloads.load(row.eventId))));
    const isCurrent = lane.state === 'open' && lane.target === target && lane.isEnabled && this.lease.maySend;
    return isCurrent && rows.every(({ payload }) => payload !== null) ? rows : [];
  }

  private async batchOf({ lane, rows }: Work): Promise<Due[]> {
    const { hot, ids } = this.deps;
    if (rows[0]!.batchId) return readBatch(hot, rows[0]!.batchId);
    const batchId = ids.next('bat');
    if (!(await formBatch(hot, batchId, lane.id, rows))) return [];
    for (const row of rows) row.batchId = batchId;
    return rows;
  }
}
