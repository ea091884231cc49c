import type { RequestContext } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import type { Webhook } from '../../entities/webhook.ts';
import type { WebhookContext } from './deps.ts';
import { isHeldFrom, refuseHeld, refuseHeldUrl } from './operator-holds.ts';
import { disableWebhook, enableWebhook, markDeleted } from './transitions.ts';
import { changeWebhook, refuseDeleted } from './webhooks.ts';

/** Refuses a caller who may not enable the webhook. Retrying, replaying and recovering enable it too, so they also ask. */
export async function checkEnabling(context: RequestContext, session: Session, webhook: Webhook): Promise<void> {
  refuseHeld(context, refuseDeleted(webhook));
  if (webhook.disabledAt) await refuseHeldUrl(context, session, webhook.url);
}

export function enable(context: RequestContext, id: string): Promise<Webhook> {
  return changeWebhook(context, { id, action: 'enable' }, async (session, webhook) => {
    await checkEnabling(context, session, webhook);
    return enableWebhook(session, webhook.id);
  });
}

export function disable(context: WebhookContext, id: string): Promise<Webhook> {
  const by = context.caller.tenantId === null ? 'OPERATOR' : 'TENANT';
  const reason = by === 'OPERATOR' ? 'Disabled by the operator' : 'Disabled on request';
  return changeWebhook(context, { id, action: 'disable' }, async (session, webhook) => {
    if (isHeldFrom(context, refuseDeleted(webhook))) return;
    await disableWebhook(context.deps, session, webhook.id, { by, reason });
  });
}

export function deleteWebhook(context: WebhookContext, id: string): Promise<Webhook> {
  return changeWebhook(context, { id, action: 'deleteWebhook' }, (session, webhook) => {
    refuseHeld(context, webhook);
    return markDeleted(context.deps, session, webhook.id);
  });
}
