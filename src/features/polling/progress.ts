import { In } from 'typeorm';
import { batched, inOrderOf, type RequestContext } from '../../api/index.ts';
import { timeOfId } from '../../base/ids.ts';
import type { Session } from '../../db/database.ts';
import { isPolled } from '../../destinations/index.ts';
import { Poller } from '../../entities/poller.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { positionSeen } from '../feed/index.ts';
import { positionOfEvent } from './sql/positions.ts';

export interface Polling extends Partial<Omit<Poller, 'id' | 'tokenHash' | 'epoch' | 'position'>> {
  hasToken: boolean;
  lastEventAt: Date | null;
}

const findPoller = batched(async ({ deps }, ids: readonly string[]) =>
  inOrderOf(ids, await deps.db.orm.findBy(Poller, { id: In([...ids]) })),
);

/** Takes a webhook that the caller has been allowed to see. Null unless it is polled. */
export async function pollingOf(context: RequestContext, webhook: Webhook): Promise<Polling | null> {
  if (!isPolled(webhook)) return null;
  const poller = await findPoller(context, webhook.id);
  return { ...poller, hasToken: !!poller, lastEventAt: poller?.lastEventId ? timeOfId(poller.lastEventId) : null };
}

/** Whether the webhook's consumer has given a cursor from past the event. */
export async function hasAcknowledged(session: Session, webhookId: string, eventId: string): Promise<boolean> {
  const poller = await session.orm.findOneBy(Poller, { id: webhookId });
  const seen = poller && (await positionSeen(session, poller));
  return !!seen && ((await positionOfEvent(session, eventId)) ?? Infinity) <= seen;
}
