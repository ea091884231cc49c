import { isOperational } from '../../base/event-types.ts';
import { HEALTHY } from '../../base/health.ts';
import { decide, isProbing, type ModuleFault, type Policy, type Verdict } from '../../policies/index.ts';
import type { NewNotice } from '../raise-notices.ts';
import type { WebhookHealth } from '../sql/health.ts';
import type { AttemptRow } from '../sql/record-attempts.ts';
import type { SenderDeps } from './deps.ts';
import type { Result } from './request-sender.ts';

/** Puts results to their policies one after another, and collects all that must be written for them. No I/O. */
export class PendingWrites {
  readonly attempts: AttemptRow[] = [];
  readonly finalFailures: AttemptRow[] = [];
  readonly notices: NewNotice[] = [];
  readonly faults: ModuleFault[] = [];
  /** The webhooks whose health has changed. */
  readonly changed = new Set<WebhookHealth>();
  /** The webhooks to disable, with the reason. */
  readonly disabled = new Map<string, string>();
  /** The webhooks whose probe got through. */
  readonly revived: string[] = [];

  /** `standings` has every webhook that failed or was unwell; the others are healthy. */
  constructor(
    private readonly deps: Pick<SenderDeps, 'random'>,
    private readonly webhookHealths: Map<string, WebhookHealth>,
  ) {}

  add(result: Result): void {
    const { lane, outcome, url, endedMs } = result;
    const { policy } = lane;
    const webhookHealth = this.webhookHealths.get(lane.id);
    const first = result.rows[0]!;
    const verdict = decide(policy, {
      eventType: first.eventType,
      attemptNumber: first.attemptCount + 1,
      previousFailureMs: first.lastFailedAt?.getTime() ?? null,
      outcome,
      health: webhookHealth?.health ?? HEALTHY,
      isDisabled:
        webhookHealth?.status === 'DISABLED' || webhookHealth?.status === 'DELETED' || this.disabled.has(lane.id),
      hasUrlChanged: webhookHealth !== undefined && webhookHealth.url !== url,
      nowMs: endedMs,
      random: outcome.errorCode ? this.deps.random() : 0,
    });
    this.addAttempts(result, policy, verdict);
    if (webhookHealth) this.addConsequences(result, webhookHealth, policy, verdict);
  }

  private addAttempts(result: Result, policy: Policy, verdict: Verdict): void {
    const { lane, outcome } = result;
    const requestHeaders = JSON.stringify(result.loggedHeaders);
    const responseHeaders = JSON.stringify(outcome.headers);
    for (const row of result.rows) {
      const attempt: AttemptRow = {
        seq: row.seq,
        deliveryId: row.deliveryId,
        cycle: row.cycle,
        number: row.attemptCount + 1,
        tenantId: lane.target.tenant.id,
        webhookId: lane.id,
        batchId: row.batchId,
        url: result.url,
        format: result.format,
        requestHeaders,
        responseStatus: outcome.status,
        responseHeaders,
        responseBody: outcome.body,
        errorCode: outcome.errorCode,
        error: outcome.error,
        latencyMs: outcome.latencyMs,
        policyName: policy.name,
        policyVersion: policy.version,
        rule: verdict.rule,
        retryAt: verdict.retryAtMs,
        reason: verdict.reason,
        createdAt: result.endedMs,
      };
      this.attempts.push(attempt);
      if (verdict.status === 'FAILED' && !isOperational(row.eventType)) this.finalFailures.push(attempt);
    }
  }

  private addConsequences(
    { lane, rows }: Result,
    webhookHealth: WebhookHealth,
    policy: Policy,
    verdict: Verdict,
  ): void {
    if (isProbing(policy, webhookHealth.health) && !verdict.health.incident) this.revived.push(lane.id);
    if (verdict.health !== webhookHealth.health)
      this.changed.add(Object.assign(webhookHealth, { health: verdict.health }));
    if (verdict.disableReason) this.disabled.set(lane.id, verdict.disableReason);
    for (const notice of verdict.notices) {
      const isQuiet = rows.some(({ eventType }) => isOperational(eventType));
      this.notices.push({ ...notice, tenantId: lane.target.tenant.id, webhookId: lane.id, isQuiet });
    }
    this.faults.push(...verdict.faults);
  }
}
