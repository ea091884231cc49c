import type { Session } from '../../db/database.ts';
import { Webhook, type DisabledBy } from '../../entities/webhook.ts';
import { afterEnable } from '../../policies/index.ts';
import { haltSome, markBacklog } from '../../queue/index.ts';
import type { WebhookDeps } from './deps.ts';

// Each of these takes a transaction. Who may do what, and what a deleted webhook refuses, is for the caller to settle.

/** Does nothing unless the webhook is disabled. */
export async function enableWebhook(session: Session, webhookId: string): Promise<void> {
  const where = { id: webhookId, status: 'DISABLED' as const };
  const webhook = await session.orm.findOne(Webhook, { where, lock: { mode: 'for_no_key_update' } });
  if (!webhook) return;
  const health = afterEnable(webhook.health);
  await session.orm.update(Webhook, webhookId, { disabledAt: null, disabledBy: null, disabledReason: null, health });
  await markBacklog(session, [webhookId]);
}

/** A webhook that is already disabled keeps the time since which it holds its deliveries. */
export async function disableWebhook(
  deps: WebhookDeps,
  session: Session,
  webhookId: string,
  { by, reason }: { by: DisabledBy; reason: string },
): Promise<void> {
  await session.query(
    'update webhook set disabled_at = coalesce(disabled_at, $2), disabled_by = $3, disabled_reason = $4 where id = $1',
    [webhookId, new Date(deps.clock.now()), by, reason],
  );
  await haltSome(deps, session, webhookId);
}

/** Halts the first of the waiting deliveries, and leaves the rest to a job so that the call returns at once. */
export async function markDeleted(deps: WebhookDeps, session: Session, webhookId: string): Promise<void> {
  await session.query('update webhook set deleted_at = $2 where id = $1 and deleted_at is null', [
    webhookId,
    new Date(deps.clock.now()),
  ]);
  await haltSome(deps, session, webhookId);
}
