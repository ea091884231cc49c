import DataLoader from 'dataloader';
import { byId } from '../../base/collections.ts';
import type { Outcome } from '../../base/outcome.ts';
import type { TransformResult } from '../../filters/index.ts';
import { ruleFor } from '../../policies/index.ts';
import type { BodyTemplate } from '../body-template.ts';
import { bodyOf, formatBody, identityOf, outcomeOfFailedTransform, type Content } from '../message.ts';
import { formBatch, readBatch } from '../sql/batches.ts';
import { readTemplates } from '../sql/body-templates.ts';
import { readPayloads, type QueuedDelivery } from '../sql/read-ready.ts';
import type { SenderDeps } from './deps.ts';
import type { PendingRequest } from './lane.ts';
import type { Lease } from './lease.ts';
import { prepareRequest, sendWith } from './prepare.ts';

const PAYLOADS_AT_ONCE = 64;

/** A request that was made, or whose transform failed, and what came of it. */
export interface CompletedRequest extends PendingRequest {
  outcome: Outcome;
  /** As `prepareRequest` gave them. */
  loggedHeaders: Record<string, string>;
  url: string;
  endedMs: number;
}

/** Whether the request may have to wait, for the database or for a transform, before it can leave. */
export function needsLoading({ format, templateId, template, rows }: PendingRequest): boolean {
  if (format === 'BATCH' || rows[0]!.payload === null) return true;
  return templateId !== null && (template === null || template.transform !== null);
}

interface Loaded {
  rows: QueuedDelivery[];
  template: BodyTemplate | null;
  made: TransformResult;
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

  /** Those that retries were first sent with, and that their webhook no longer has. */
  private readonly formerTemplates = new DataLoader<string, BodyTemplate>(
    async (ids) => {
      const templates = byId(await readTemplates(this.deps.hot, ids));
      return ids.map((id) => templates.get(id) ?? new Error(`The body template ${id} is missing`));
    },
    { cache: false },
  );

  constructor(
    private readonly deps: Pick<SenderDeps, 'hot' | 'clock' | 'ids' | 'targets' | 'tracing'>,
    private readonly lease: Lease,
  ) {}

  /** Null if the request went out of date before it could leave. Rejects only for a service fault. */
  async send(request: PendingRequest, onLoaded: (rows: QueuedDelivery[]) => void): Promise<CompletedRequest | null> {
    const { lane, format, templateId } = request;
    let loaded: Loaded | null;
    if (needsLoading(request)) {
      loaded = await this.load(request);
      onLoaded(loaded?.rows ?? []);
      if (!loaded) return null;
    } else {
      const body = formatBody(request, lane.tenantId, request.rows as Content[]);
      loaded = { rows: request.rows, template: request.template, made: { body, error: null } };
    }
    const { rows, template, made } = loaded;
    // The rows live until their result is committed, and need not keep a second copy of the body.
    for (const row of rows) row.payload = null;

    const { webhook } = lane.target;
    const { url } = webhook;
    let outcome: Outcome;
    let loggedHeaders: Record<string, string> = {};
    if (made.body === null) outcome = outcomeOfFailedTransform(made.error);
    else {
      const prepared = this.prepare(request, rows[0]!, Buffer.from(made.body));
      loggedHeaders = prepared.loggedHeaders;
      const { tracing } = this.deps;
      outcome = await (tracing
        ? tracing.attempt({ webhook, deliveries: rows }, (headers) => sendWith(headers, prepared))
        : prepared.destination.send(prepared.message));
    }
    return { lane, format, templateId, template, rows, outcome, loggedHeaders, url, endedMs: this.deps.clock.now() };
  }

  private prepare(
    { lane, format }: PendingRequest,
    first: QueuedDelivery,
    body: Buffer,
  ): ReturnType<typeof prepareRequest> {
    const { target, policy } = lane;
    const identity = identityOf(first, first.attemptCount + 1, format);
    const prepared = prepareRequest(this.deps, target, {
      identity,
      body,
      // A batch mixes keys, so ordered batches all take one key.
      orderingKey: format === 'BATCH' ? first.key && '' : (first.key ?? first.orderingKey),
      timeoutMs: ruleFor(policy, first.eventType).timeoutMs,
      responseBodyChars: policy.responseBodyChars,
    });
    if (identity.id === first.messageId) prepared.loggedHeaders['webhook-id'] ??= identity.id;
    return prepared;
  }

  /** The rows of the request and their body, or null if something has changed while they were fetched or transformed. */
  private async load(request: PendingRequest): Promise<Loaded | null> {
    const { lane, format, templateId } = request;
    const { target } = lane;
    const isCurrent = (): boolean =>
      lane.state === 'open' && lane.target === target && lane.isEnabled && this.lease.maySend;

    const template = request.template ?? (templateId === null ? null : await this.formerTemplates.load(templateId));
    const rows = format === 'BATCH' ? await this.batchOf(request) : request.rows;
    if (rows.some(({ payload }) => payload === null)) {
      await Promise.all(rows.map(async (row) => (row.payload ??= await this.payloads.load(row.eventId))));
    }
    if (rows.length === 0 || rows.some(({ payload }) => payload === null)) return null;
    const made = await bodyOf({ format, template }, lane.tenantId, rows as Content[]);
    return isCurrent() ? { rows, template, made } : null;
  }

  private async batchOf({ lane, rows }: PendingRequest): Promise<QueuedDelivery[]> {
    const { hot, ids, tracing } = this.deps;
    if (rows[0]!.batchId) return readBatch(hot, rows[0]!.batchId, tracing !== undefined);
    const batchId = ids.next('bat');
    if (!(await formBatch(hot, batchId, lane.id, rows))) return [];
    for (const row of rows) row.batchId = batchId;
    return rows;
  }
}
