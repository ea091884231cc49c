import type { Session } from '../../../db/database.ts';

/** The time of a queued row that waits for a recovery to reach it. Unlike `infinity`, no ordering key unparks it. */
const SET_ASIDE = `'9999-01-01 00:00Z'`;

/** The next of the webhook's unfinished deliveries after `afterId`. */
export function nextWaiting(
  session: Session,
  webhookId: string,
  afterId: string,
  limit: number,
): Promise<{ id: string; eventId: string }[]> {
  return session.query(
    `select delivery_id as id, event_id as "eventId" from due
     where webhook_id = $1 and delivery_id > $2 order by delivery_id limit $3`,
    [webhookId, afterId, limit],
  );
}

/**
 * Takes the deliveries out of the queue until `returnSetAside`. Of a batch, only the first member is changed, since the
 * others already wait for it.
 */
export async function setAside(session: Session, deliveryIds: string[]): Promise<void> {
  await session.query(
    `update due set at = ${SET_ASIDE}
     where delivery_id = any($1) and (batch_id is null or at is distinct from 'infinity')`,
    [deliveryIds],
  );
}

/** Puts the deliveries before all others with their ordering key, and in the order of their events. */
export async function putInEventOrder(session: Session, deliveryIds: string[]): Promise<void> {
  await session.query(
    `update due set position = (select position from event where id = event_id) - (1::bigint << 62)
     where delivery_id = any($1) and position > 0`,
    [deliveryIds],
  );
}

/**
 * Returns up to `limit` set-aside deliveries of events before `beforeId` to the queue, oldest first, each at the time
 * of its next attempt. Returns how many.
 */
export async function returnSetAside(
  session: Session,
  webhookId: string,
  { beforeId, limit, now }: { beforeId: string; limit: number; now: Date },
): Promise<number> {
  const returned = await session.query(
    `update due set at = (select case when next_attempt_at > $4 then next_attempt_at end from delivery where id = delivery_id)
     where delivery_id = any(array(
       select delivery_id from due where webhook_id = $1 and at = ${SET_ASIDE} and event_id < $2
       order by event_id limit $3 for update
     ))
     returning 1`,
    [webhookId, beforeId, limit, now],
  );
  return returned.length;
}

export async function hasSetAside(session: Session, webhookId: string): Promise<boolean> {
  const sql = `select from due where webhook_id = $1 and at = ${SET_ASIDE} order by event_id limit 1`;
  return (await session.query(sql, [webhookId])).length > 0;
}

export async function findSetAside(session: Session, deliveryIds: string[]): Promise<Set<string>> {
  const rows = await session.query<{ id: string }>(
    `select delivery_id as id from due where delivery_id = any($1) and (at = ${SET_ASIDE}) is true`,
    [deliveryIds],
  );
  return new Set(rows.map(({ id }) => id));
}

/** Whether at least `count` rows of the webhook's backlog are ready, or in flight. */
export async function hasReadyBacklog(
  session: Session,
  webhook: { id: string; backlogSeq: number },
  count: number,
): Promise<boolean> {
  const rows = await session.query(
    'select from due where webhook_id = $1 and at is null and seq <= $2 order by seq offset $3 limit 1',
    [webhook.id, webhook.backlogSeq, count - 1],
  );
  return rows.length > 0;
}
