import { formatDuration } from '../base/duration.ts';
import { idBoundary } from '../base/ids.ts';
import type { Session } from '../db/database.ts';
import { Webhook } from '../entities/webhook.ts';
import type { QueueDeps } from './deps.ts';
import { findInactiveWithBacklog, haltAndTally, oldestWaiting, type Halt, type InactiveWebhook } from './sql/halt.ts';
import { loadTargets } from './target.ts';

const HALTS_AT_ONCE = 2000;
const EVERY_DELIVERY = idBoundary('dlv', Infinity);

/** Which of a webhook's waiting deliveries its policy gives up on now: those whose ids sort before `beforeId`. */
function haltToApply(
  deps: Pick<QueueDeps, 'clock' | 'policies'>,
  webhook: Omit<InactiveWebhook, 'tenantPolicyName' | 'oldestId'>,
  tenantPolicyName: string | null,
): (Halt & { beforeId: string }) | null {
  const nowMs = deps.clock.now();
  const policy = deps.policies.inForce(webhook, { policyName: tenantPolicyName });
  const halt = { webhook, policy, now: new Date(nowMs), beforeId: EVERY_DELIVERY };
  if (webhook.deletedAt) return { ...halt, reason: 'The webhook was deleted' };
  if (!webhook.disabledAt) return null;

  const { waiting, holdForMs, newEvents } = policy.whileDisabled;
  const disabledMs = webhook.disabledAt.getTime();
  const heldSinceMs = nowMs - holdForMs;
  if (disabledMs <= heldSinceMs) {
    const reason = `Held for ${formatDuration(holdForMs)} while the webhook was disabled`;
    return { ...halt, reason, beforeId: idBoundary('dlv', heldSinceMs + 1) };
  }
  if (waiting === 'hold') return null;
  const beforeId = newEvents === 'hold' ? idBoundary('dlv', disabledMs + 1) : EVERY_DELIVERY;
  return { ...halt, reason: 'The webhook was disabled', beforeId };
}

/** Halts one portion of what the policy gives up on. The lock keeps the webhook from being enabled meanwhile. */
export async function haltSome(
  deps: Pick<QueueDeps, 'clock' | 'policies'>,
  session: Session,
  webhookId: string,
): Promise<number> {
  await session.orm.findOne(Webhook, {
    select: { id: true },
    where: { id: webhookId },
    lock: { mode: 'pessimistic_read' },
  });
  const [target] = await loadTargets(session, [webhookId]);
  const halt = target && haltToApply(deps, target.webhook, target.tenant.policyName);
  if (!halt) return 0;
  const deliveryIds = await oldestWaiting(session, webhookId, halt.beforeId, HALTS_AT_ONCE);
  return deliveryIds.length > 0 ? haltAndTally(session, deliveryIds, halt) : 0;
}

/** Halts, for about `budgetMs`, the deliveries that disabled and deleted webhooks will not send. Returns how many. */
export async function haltUndeliverable(
  deps: Pick<QueueDeps, 'hot' | 'clock' | 'policies'>,
  budgetMs: number,
): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  const due = (await findInactiveWithBacklog(deps.hot)).filter(
    (webhook) => webhook.oldestId < (haltToApply(deps, webhook, webhook.tenantPolicyName)?.beforeId ?? ''),
  );

  let total = 0;
  // A webhook with more to halt goes to the back, so that a long backlog does not keep the others waiting.
  const roundRobin = new Set(due.map(({ id }) => id));
  for (const webhookId of roundRobin) {
    if (performance.now() > endsAt) break;
    roundRobin.delete(webhookId);
    const halted = await deps.hot.transaction((session) => haltSome(deps, session, webhookId));
    if (halted >= HALTS_AT_ONCE) roundRobin.add(webhookId);
    total += halted;
  }
  return total;
}
