import type { BodyFormat } from '../../entities/webhook.ts';
import { isProbing, notBeforeMs, ruleFor, type Policy } from '../../policies/index.ts';
import { bodySettingsOf, type BodySettings, type BodyTemplate } from '../body-template.ts';
import { sizeInBatch } from '../message.ts';
import type { WebhookHealth } from '../sql/health.ts';
import type { QueuedDelivery } from '../sql/read-ready.ts';
import type { Target } from '../target.ts';
import { LaneBuffer } from './buffer.ts';
import type { BufferBudget } from './buffer-budget.ts';
import type { SenderDeps } from './deps.ts';
import { Pace } from './pace.ts';

/** A lane that waits for a time looks again this often, since its policy may change meanwhile. */
const RECHECK_MS = 250;

/** The deliveries that one request is about to carry: one, or the members of a batch. */
export interface PendingRequest {
  lane: Lane;
  format: BodyFormat;
  templateId: string | null;
  /** Null also while it is not loaded, for a retry whose template the webhook no longer has. */
  template: BodyTemplate | null;
  rows: QueuedDelivery[];
}

/**
 * One webhook's queue, leased to this process. Since no other process sends to the webhook meanwhile, concurrency,
 * rate and batching are plain logic here, and nothing is written to claim a row.
 *
 * A lane is open while it sends, and closed while its target is read again. Once it is leaving, it only waits for
 * its results to be recorded. A disabled webhook's lane stays open and reads nothing, so that `enable` need not
 * wait for the requests in flight.
 */
export class Lane {
  readonly tenantId: string;
  readonly buffer: LaneBuffer;
  readonly pace: Pace;
  /**
   * Requests in flight, and failures not yet recorded: what the policy makes of those must hold for the next request.
   */
  slotsTaken = 0;
  /** Its results could not join the shared commit, and it starts no request until they are recorded. */
  isDeferred = false;
  state: 'open' | 'closed' | 'leaving' = 'closed';
  lastActiveAt = performance.now();
  /** For deliveries that have not been tried in their cycle. */
  private bodySettings: BodySettings;
  private webhookHealth: WebhookHealth;
  private pausedUntil = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly deps: Pick<SenderDeps, 'clock' | 'limits' | 'policies'>,
    readonly workerId: string,
    public target: Target,
    lastAttemptMs: number,
    budget: BufferBudget,
    /** Called when the lane may have something to read or send. */
    readonly wake: (lane: Lane) => void,
  ) {
    this.tenantId = target.tenant.id;
    this.buffer = new LaneBuffer(budget, this.tenantId);
    this.webhookHealth = target.webhook;
    this.bodySettings = bodySettingsOf(target.webhook);
    this.pace = new Pace(deps.limits.webhookConcurrency, lastAttemptMs);
  }

  get id(): string {
    return this.target.webhook.id;
  }

  get policy(): Policy {
    return this.deps.policies.inForce(this.target.webhook, this.target.tenant);
  }

  get isEnabled(): boolean {
    return this.webhookHealth.status === 'ACTIVE' || this.webhookHealth.status === 'FAILING';
  }

  get isHealthy(): boolean {
    return this.webhookHealth.status === 'ACTIVE';
  }

  open(target: Target): void {
    const { webhook } = (this.target = target);
    this.bodySettings = bodySettingsOf(webhook);
    this.updateHealth(webhook);
    this.state = 'open';
    this.pausedUntil = 0;
    if (!this.isEnabled) return;
    this.buffer.restart(webhook.backlogSeq, this.bodySettings.format === 'BATCH' ? webhook.batchSize : 0);
    this.wake(this);
  }

  close(state: 'closed' | 'leaving'): void {
    if (this.state !== 'leaving') this.state = state;
    this.buffer.clear();
  }

  /** The recorder and a reload race to report the webhook's health. The later revision wins. */
  updateHealth(webhookHealth: WebhookHealth): void {
    if (webhookHealth.revision > this.webhookHealth.revision) this.webhookHealth = webhookHealth;
  }

  /** Takes a slot and the deliveries for one request, if one may start now. */
  take(): PendingRequest | null {
    const { buffer, pace, policy } = this;
    const { webhook } = this.target;
    const { health } = this.webhookHealth;
    const first = buffer.rows[0];
    if (!first || !this.isEnabled || this.isDeferred) return null;
    if (this.slotsTaken >= (isProbing(policy, health) ? 1 : pace.concurrency(webhook))) return null;

    const nowMs = this.deps.clock.now();
    const pauseMs = this.pausedUntil - performance.now();
    const waitMs = Math.max(pace.nextStartMs(webhook) - nowMs, notBeforeMs(policy, health) - nowMs, pauseMs);
    if (waitMs > 0) {
      this.wakeIn(Math.min(waitMs, RECHECK_MS));
      return null;
    }
    const format = first.format ?? this.bodySettings.format;
    const current = this.currentTemplate(format);
    const templateId = first.attemptCount > 0 ? first.templateId : (current?.id ?? null);
    const rows = format === 'BATCH' && !first.batchId ? this.takeBatch(first, policy) : buffer.take();
    pace.started(webhook, nowMs);
    this.slotsTaken++;
    return { lane: this, format, templateId, template: current?.id === templateId ? current : null, rows };
  }

  /** The request never left. Its rows are still ready in the database, and will be read again. */
  putBack({ rows }: PendingRequest, pauseMs: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + pauseMs);
    this.slotsTaken--;
    this.buffer.release(rows);
    this.buffer.hint(Math.min(...rows.map(({ seq }) => seq)));
    this.wake(this);
  }

  private currentTemplate(format: BodyFormat): BodyTemplate | null {
    const { bodySettings, target } = this;
    // A batch is formed before its first attempt, and the webhook may have stopped batching in between.
    const isLeftoverBatch = format === 'BATCH' && bodySettings.format !== 'BATCH';
    return (isLeftoverBatch ? bodySettingsOf({ ...target.webhook, format, transform: null }) : bodySettings).template;
  }

  /** Takes the first row and those that can share its status: not tried yet, and under the same rule of the policy. */
  private takeBatch(first: QueuedDelivery, policy: Policy): QueuedDelivery[] {
    const rule = ruleFor(policy, first.eventType);
    let count = 0;
    let bytes = 0;
    const batch = this.buffer.take((row) => {
      const fits =
        count < this.target.webhook.batchSize &&
        row.format === null &&
        ruleFor(policy, row.eventType) === rule &&
        (bytes += sizeInBatch(row, this.bodySettings.template?.envelope)) <= this.deps.limits.batchBodyBytes;
      if (!fits && row !== first) return false;
      count++;
      return true;
    });
    return batch.sort((one, other) => (one.eventId < other.eventId ? -1 : 1));
  }

  private wakeIn(ms: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.wake(this);
    }, ms).unref();
  }
}
