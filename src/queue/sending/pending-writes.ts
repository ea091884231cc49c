import { isOperational } from '../../base/event-types.ts';
import { HEALTHY } from '../../base/health.ts';
import { decide, isProbing, type ModuleFault, type Policy, type Verdict } from '../../policies/index.ts';
import type { WebhookHealth } from '../sql/health.ts';
import type { NewNotice } from '../sql/notices.ts';
import type { AttemptRow } from '../sql/record-attempts.ts';
import type { SenderDeps } from './deps.ts';
import type { CompletedRequest } from './request-sender.ts';

/** Asks the policy about each completed request in order, and collects all that must be written for them. No I/O. */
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
  readonly recovered: string[] = [];

  /** `webhooks` has the health of those that `lockHealth` locked. The others are healthy, and had only successes. */
  constructor(
    private readonly deps: Pick<SenderDeps, 'random'>,
    private readonly webhooks: Map<string, WebhookHealth>,
  ) {}

  add(result: CompletedRequest): void {
    const { lane, outcome, url, endedMs } = result;
    const { policy } = lane;
    const webhook = this.webhooks.get(lane.id);
    const first = result.rows[0]!;
    const verdict = decide(policy, {
      eventType: first.eventType,
      attemptNumber: first.attemptCount + 1,
      previousFailureMs: first.lastFailedAt?.getTime() ?? null,
      outcome,
      health: webhook?.health ?? HEALTHY,
      isDisabled: webhook?.status === 'DISABLED' || webhook?.status === 'DELETED' || this.disabled.has(lane.id),
      hasUrlChanged: webhook !== undefined && webhook.url !== url,
      nowMs: endedMs,
      random: outcome.errorCode ? this.deps.random() : 0,
    });
    this.addAttempts(result, policy, verdict);
    if (webhook) this.addConsequences(result, webhook, policy, verdict);
  }

  private addAttempts(result: CompletedRequest, policy: Policy, verdict: Verdict): void {
    const { lane, outcome } = result;
    const requestHeaders = JSON.stringify(result.loggedHeaders);
    const responseHeaders = JSON.stringify(outcome.headers);
    for (const row of result.rows) {
      const attempt: AttemptRow = {
        seq: row.seq,
        deliveryId: row.deliveryId,
        cycle: row.cycle,
        number: row.attemptCount + 1,
        tenantId: lane.tenantId,
        webhookId: lane.id,
        batchId: row.batchId,
        url: result.url,
        format: result.format,
        templateId: result.templateId,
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
    { lane, rows }: CompletedRequest,
    webhook: WebhookHealth,
    policy: Policy,
    verdict: Verdict,
  ): void {
    if (isProbing(policy, webhook.health) && !verdict.health.incident) this.recovered.push(lane.id);
    if (verdict.health !== webhook.health) this.changed.add(Object.assign(webhook, { health: verdict.health }));
    if (verdict.disableReason) this.disabled.set(lane.id, verdict.disableReason);
    for (const notice of verdict.notices) {
      const isQuiet = rows.some(({ eventType }) => isOperational(eventType));
      this.notices.push({ ...notice, tenantId: lane.tenantId, webhookId: lane.id, isQuiet });
    }
    this.faults.push(...verdict.faults);
  }
}
