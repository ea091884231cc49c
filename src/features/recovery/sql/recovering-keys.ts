import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import { settleOrder } from '../../../queue/index.ts';

/*
 * On an ordered webhook, a new event must wait for the missed events with its key that a recovery has yet to queue.
 * `recovering_key` names those keys. The callers hold `lockOrder`, so that no row is parked while they unpark.
 */

interface RecoveryOf {
  id: string;
  webhookId: string;
}

const keys = new Rowset<{ key: string; eventId: string }>({ key: 'text', eventId: 'text' }, 3);

export async function holdKeys(
  session: Session,
  recovery: RecoveryOf,
  missed: { id: string; orderingKey: string | null }[],
): Promise<void> {
  if (missed.length === 0) return;
  await session.query(
    `insert into recovering_key (webhook_id, key, recovery_id, last_event_id)
     select $1, key, $2, max(event_id collate "C") from ${keys.as('k')} group by key
     on conflict (webhook_id, key, recovery_id) do update set last_event_id = excluded.last_event_id`,
    [
      recovery.webhookId,
      recovery.id,
      ...keys.values(missed.map(({ id, orderingKey }) => ({ key: orderingKey ?? '', eventId: id }))),
    ],
  );
}

export async function unpark(session: Session, webhookId: string, rows: { key: string }[]): Promise<void> {
  await settleOrder(
    session,
    rows.map(({ key }) => ({ webhookId, key })),
  );
}

/** Lets new events go on for up to `limit` keys whose last missed event is at or before `upToId`. Returns how many. */
export async function releaseKeys(
  session: Session,
  recovery: RecoveryOf,
  { upToId, limit }: { upToId: string; limit: number | null },
): Promise<number> {
  const released = await session.query<{ key: string }>(
    `delete from recovering_key where ctid = any(array(
       select ctid from recovering_key where recovery_id = $1 and last_event_id <= $2 limit $3))
     returning key`,
    [recovery.id, upToId, limit],
  );
  await unpark(session, recovery.webhookId, released);
  return released.length;
}

/** While a recovery is scanning, every key waits. Afterwards this lets those go on that have missed nothing. */
export async function releaseUnheldKeys(session: Session, webhookId: string): Promise<void> {
  const sql = `select distinct key from due where webhook_id = $1 and (at = 'infinity' and key is not null) is true`;
  await unpark(session, webhookId, await session.query(sql, [webhookId]));
}
