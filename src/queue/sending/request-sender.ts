import DataLoader from 'dataloader';
import { byId } from '../../base/collections.ts';
import type { Outcome } from '../../base/outcome.ts';
import { ruleFor } from '../../policies/index.ts';
import { bodyOf, identityOf, type Content } from '../message.ts';
import { formBatch, readBatch } from '../sql/batches.ts';
import { readPayloads, type QueuedDelivery } from '../sql/read-ready.ts';
import type { SenderDeps } from './deps.ts';
import type { PendingRequest } from './lane.ts';
import type { Lease } from './lease.ts';
import { prepareRequest } from './prepare.ts';

const PAYLOADS_AT_ONCE = 64;

/** A request that was made, and what came of it. */
export interface CompletedRequest extends PendingRequest {
  outcome: Outcome;
  /** As `prepareRequest` gave them. */
  loggedHeaders: Record<string, string>;
  url: string;
  endedMs: number;
}

/** Whether the request needs the database before it can leave. */
export function needsLoading({ format, rows }: PendingRequest): boolean {
  return format === 'BATCH' || rows[0]!.payload === null;
}

/** Loads what a request lacks, prepares its message, and hands that to the destination. */
export class RequestSender {
  private readonly payloads = new DataLoader<string, string | null>(
    async (eventIds) => {
      const events = byId(await readPayloads(this.deps.hot, eventIds));
      return eventIds.map((id) => events.get(id)?.payload ?? null);
    },
    { cache: false, maxBatchSize: PAYLOADS_AT_ONCE },
  );

  constructor(
    private readonly deps: Pick<SenderDeps, 'hot' | 'clock' | 'ids' | 'targets'>,
    private readonly lease: Lease,
  ) {}

  /** Null if the request went out of date before it could leave. Rejects only for a service fault. */
  async send(request: PendingRequest, onLoaded: (rows: QueuedDelivery[]) => void): Promise<CompletedRequest | null> {
    const { lane, format } = request;
    let { rows } = request;
    if (needsLoading(request)) onLoaded((rows = await this.load(request)));
    const first = rows[0];
    if (!first) return null;

    const { target, policy } = lane;
    const body = Buffer.from(bodyOf(format, rows as Content[]));
    // The rows live until their result is committed, and need not keep a second copy of the body.
    for (const row of rows) row.payload = null;
    const { destination, message, loggedHeaders } = prepareRequest(this.deps, target, {
      identity: identityOf(first, first.attemptCount + 1),
      body,
      orderingKey: first.key,
      timeoutMs: ruleFor(policy, first.eventType).timeoutMs,
      responseBodyChars: policy.responseBodyChars,
    });
    const outcome = await destination.send(message);
    return { lane, format, rows, outcome, loggedHeaders, url: target.webhook.url, endedMs: this.deps.clock.now() };
  }

  /** The rows of the request with their payloads, or none if something has changed while they were fetched. */
  private async load(request: PendingRequest): Promise<QueuedDelivery[]> {
    const { lane } = request;
    const { target } = lane;
    const rows = request.format === 'BATCH' ? await this.batchOf(request) : request.rows;
    await Promise.all(rows.map(async (row) => (row.payload ??= await this.payloads.load(row.eventId))));
    const isCurrent = lane.state === 'open' && lane.target === target && lane.isEnabled && this.lease.maySend;
    return isCurrent && rows.every(({ payload }) => payload !== null) ? rows : [];
  }

  private async batchOf({ lane, rows }: PendingRequest): Promise<QueuedDelivery[]> {
    const { hot, ids } = this.deps;
    if (rows[0]!.batchId) return readBatch(hot, rows[0]!.batchId);
    const batchId = ids.next('bat');
    if (!(await formBatch(hot, batchId, lane.id, rows))) return [];
    for (const row of rows) row.batchId = batchId;
    return rows;
  }
}
