import type { Session } from '../db/database.ts';
import * as engine from '../delivery/index.ts';
import { serviceFaultsOf } from '../delivery/waiting.ts';
import type { Webhook } from '../entities/webhook.ts';
import { batched } from './batching.ts';
import type { Call } from './call.ts';
import { isHeldFrom, refuseHeld, refuseHeldUrl } from './operator-holds.ts';
import { changeWebhook, refuseDeleted } from './webhooks.ts';

export const serviceFaultOf = batched(({ core }, webhookIds: readonly string[]) => serviceFaultsOf(core, webhookIds));

/** Stands before every operation that enables the webhook, as such or along the way. */
export async function checkEnabling(call: Call, session: Session, webhook: Webhook): Promise<void> {
  refuseHeld(call, refuseDeleted(webhook));
  if (webhook.disabledAt) await refuseHeldUrl(call, session, webhook.url);
}

export function enable(call: Call, id: string): Promise<Webhook> {
  return changeWebhook(call, { id, action: 'enable' }, async (session, webhook) => {
    await checkEnabling(call, session, webhook);
    return engine.enableWebhook(session, webhook.id);
  });
}

export function disable(call: Call, id: string): Promise<Webhook> {
  const by = call.caller.tenantId === null ? 'OPERATOR' : 'TENANT';
  const reason = by === 'OPERATOR' ? 'Disabled by the operator' : 'Disabled on request';
  return changeWebhook(call, { id, action: 'disable' }, async (session, webhook) => {
    if (isHeldFrom(call, refuseDeleted(webhook))) return;
    await engine.disableWebhook(call.core, session, webhook.id, { by, reason });
  });
}

export function deleteWebhook(call: Call, id: string): Promise<Webhook> {
  return changeWebhook(call, { id, action: 'deleteWebhook' }, (session, webhook) => {
    refuseHeld(call, webhook);
    return engine.deleteWebhook(call.core, session, webhook.id);
  });
}
