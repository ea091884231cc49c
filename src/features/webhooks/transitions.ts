import type { Session } from '../../db/database.ts';
import { Webhook, type DisabledBy } from '../../entities/webhook.ts';
import { afterEnable } from '../../policies/index.ts';
import { haltSome, markBacklog } from '../../queue/index.ts';
import type { WebhookDeps } from './deps.ts';
import { setDeleted, setDisabled } from './sql/status.ts';

// The changes of a webhook's status, with their effects on its queue. Each runs in the caller's transaction and checks
// no permission: actions.ts does that for the API.

/** Does nothing unless the webhook is disabled. */
export async function enableWebhook(session: Session, webhookId: string): Promise<void> {
  const where = { id: webhookId, status: 'DISABLED' as const };
  const webhook = await session.orm.findOne(Webhook, { where, lock: { mode: 'for_no_key_update' } });
  if (!webhook) return;
  const health = afterEnable(webhook.health);
  await session.orm.update(Webhook, webhookId, { disabledAt: null, disabledBy: null, disabledReason: null, health });
  await markBacklog(session, [webhookId]);
}

export async function disableWebhook(
  deps: WebhookDeps,
  session: Session,
  webhookId: string,
  { by, reason }: { by: DisabledBy; reason: string },
): Promise<void> {
  await setDisabled(session, webhookId, { at: new Date(deps.clock.now()), by, reason });
  await haltSome(deps, session, webhookId);
}

/** Halts the first of the waiting deliveries, and leaves the rest to a job so that the call returns at once. */
export async function markDeleted(deps: WebhookDeps, session: Session, webhookId: string): Promise<void> {
  await setDeleted(session, webhookId, new Date(deps.clock.now()));
  await haltSome(deps, session, webhookId);
}
