import { Refusal } from '../base/errors.ts';
import * as engine from '../delivery/index.ts';
import type { Webhook } from '../entities/webhook.ts';
import type { Call } from './call.ts';
import { changeWebhook, refuseDeleted } from './webhooks.ts';

function isHeldFrom({ caller }: Call, webhook: Webhook): boolean {
  return webhook.disabledBy === 'OPERATOR' && caller.tenantId !== null;
}

/** Stands before every operation that enables the webhook, as such or along the way. */
export function checkMayEnable(call: Call, webhook: Webhook): void {
  if (!isHeldFrom(call, refuseDeleted(webhook))) return;
  throw new Refusal('FORBIDDEN', 'The operator of this service disabled the webhook. Ask them to enable it.');
}

export function enable(call: Call, id: string): Promise<Webhook> {
  return changeWebhook(call, { id, action: 'enable' }, (session, webhook) => {
    checkMayEnable(call, webhook);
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
  return changeWebhook(call, { id, action: 'deleteWebhook' }, (session, webhook) =>
    engine.deleteWebhook(call.core, session, webhook.id),
  );
}
