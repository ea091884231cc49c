import { found, grantedTo, visibleTo, type RequestContext } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import { Delivery } from '../../entities/delivery.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { targetOf, type Target } from '../../queue/index.ts';
import { audit } from '../audit/index.ts';
import {
  changeWebhook,
  checkEnabling,
  enableWebhook,
  findWebhook,
  lockWebhook,
  refuseDeleted,
} from '../webhooks/index.ts';
import type { DeliveryContext, DeliveryDeps } from './deps.ts';
import {
  bringAttemptForward,
  countFailed,
  haltOnRequest,
  replayDelivery,
  restartFailed,
  retryDelivery,
  type RetryCounts,
} from './state.ts';

type Action = (deps: DeliveryDeps, session: Session, target: Target, delivery: Delivery) => Promise<string | void>;

/** A use case that acts on the caller's delivery under its webhook's lock. It returns that delivery, or the one made. */
function onDelivery(
  name: string,
  act: Action,
  check?: (context: RequestContext, session: Session, webhook: Webhook) => unknown,
): (context: DeliveryContext, id: string) => Promise<Delivery> {
  return (context, id) =>
    context.deps.db.transaction(async (session) => {
      const where = { id: id.trim(), ...visibleTo(context.caller), ...grantedTo(context.caller, 'eventType') };
      const delivery = found(await session.orm.findOneBy(Delivery, where), 'delivery');
      const webhook = await lockWebhook(context, session, delivery.webhookId);
      await check?.(context, session, webhook);
      const madeId = await act(context.deps, session, await targetOf(session, webhook), delivery);
      await audit(context, session, name, delivery);
      return session.orm.findOneByOrFail(Delivery, { id: madeId ?? delivery.id });
    });
}

export const retry = onDelivery('retry', retryDelivery, checkEnabling);
export const replay = onDelivery('replay', replayDelivery, checkEnabling);
export const attemptNow = onDelivery('attemptNow', bringAttemptForward, (_context, _session, webhook) =>
  refuseDeleted(webhook),
);
export const cancelDelivery = onDelivery('cancelDelivery', haltOnRequest);

export async function retryFailed(
  context: DeliveryContext,
  id: string,
  since?: Date | null,
): Promise<{ retried: number }> {
  const webhook = await changeWebhook(
    context,
    { id, action: 'retryFailed', details: { since } },
    async (session, current) => {
      await checkEnabling(context, session, current);
      return enableWebhook(session, current.id);
    },
  );
  return { retried: await restartFailed(context.deps, await targetOf(context.deps.db, webhook), since) };
}

export async function previewRetryFailed(
  context: DeliveryContext,
  id: string,
  since?: Date | null,
): Promise<RetryCounts> {
  const webhook = found(await findWebhook(context, id), 'webhook');
  return countFailed(context.deps, await targetOf(context.deps.db, webhook), since);
}
