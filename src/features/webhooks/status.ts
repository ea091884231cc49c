import { batched, type ApiDeps, type RequestContext } from '../../api/index.ts';
import { describeServiceFault } from '../../base/service-faults.ts';
import type { Session } from '../../db/database.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { findFaults } from '../../queue/index.ts';
import type { WebhookContext } from './deps.ts';
import { isHeldFrom, refuseHeld, refuseHeldUrl } from './operator-holds.ts';
import { disableWebhook, enableWebhook, markDeleted } from './state.ts';
import { changeWebhook, refuseDeleted } from './webhooks.ts';

export const serviceFaultOf = batched(({ deps }, webhookIds: readonly string[]) => serviceFaultsOf(deps, webhookIds));

/** Stands before every operation that enables the webhook, as such or along the way. */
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

/** For each webhook, the fault of ours that keeps it from being sent to, in words that its tenant may read. */
export async function serviceFaultsOf({ db }: ApiDeps, webhookIds: readonly string[]): Promise<(string | null)[]> {
  const faults = await findFaults(db, webhookIds);
  return webhookIds.map((id) => (faults.has(id) ? describeServiceFault(faults.get(id)!) : null));
}
