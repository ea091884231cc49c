import type { Session } from '../db/database.ts';
import * as engine from '../delivery/index.ts';
import { Delivery } from '../entities/delivery.ts';
import { Tenant } from '../entities/tenant.ts';
import type { Webhook } from '../entities/webhook.ts';
import { audit } from './audit.ts';
import { found, visibleTo, type Call } from './call.ts';
import { checkEnabling } from './webhook-status.ts';
import { changeWebhook, lockWebhook, refuseDeleted } from './webhooks.ts';

type Action = (
  core: engine.Core,
  session: Session,
  target: engine.Target,
  delivery: Delivery,
) => Promise<string | void>;

export async function targetOf({ orm }: Session, webhook: Webhook): Promise<engine.Target> {
  return { webhook, tenant: await orm.findOneByOrFail(Tenant, { id: webhook.tenantId }) };
}

/** A use case that acts on the caller's delivery under its webhook's lock. It returns that delivery, or the one made. */
function onDelivery(
  name: string,
  act: Action,
  check?: (call: Call, session: Session, webhook: Webhook) => unknown,
): (call: Call, id: string) => Promise<Delivery> {
  return (call, id) =>
    call.core.db.transaction(async (session) => {
      const where = { id: id.trim(), ...visibleTo(call.caller) };
      const delivery = found(await session.orm.findOneBy(Delivery, where), 'delivery');
      const webhook = await lockWebhook(call, session, delivery.webhookId);
      await check?.(call, session, webhook);
      const madeId = await act(call.core, session, await targetOf(session, webhook), delivery);
      await audit(call, session, name, delivery);
      return session.orm.findOneByOrFail(Delivery, { id: madeId ?? delivery.id });
    });
}

export const retry = onDelivery('retry', engine.retryDelivery, checkEnabling);
export const replay = onDelivery('replay', engine.replayDelivery, checkEnabling);
export const attemptNow = onDelivery('attemptNow', engine.attemptNow, (_call, _session, webhook) =>
  refuseDeleted(webhook),
);
export const cancelDelivery = onDelivery('cancelDelivery', engine.cancelDelivery);

export async function retryFailed(call: Call, id: string, since?: Date | null): Promise<{ retried: number }> {
  const webhook = await changeWebhook(
    call,
    { id, action: 'retryFailed', details: { since } },
    async (session, current) => {
      await checkEnabling(call, session, current);
      return engine.enableWebhook(session, current.id);
    },
  );
  return { retried: await engine.retryFailed(call.core, await targetOf(call.core.db, webhook), since) };
}
