import type { Session } from '../../db/database.ts';
import { IS_BEHIND } from './order.ts';

export const RELEASE_DUE = {
  name: 'release-due',
  text: `
    with released as (
      update due set at = null, seq = nextval('due_seq') where delivery_id = any(array(
        select delivery_id from due where at < 'infinity' and at <= $1 order by at limit $2 for update skip locked
      ))
      returning 1
    )
    select count(*) from released`,
};

/** Makes up to `limit` scheduled deliveries whose time has come ready for the senders. Returns how many. */
export async function releaseDue(session: Session, now: Date, limit: number): Promise<number> {
  const [row] = await session.query<{ count: number }>(RELEASE_DUE, [now, limit]);
  return row!.count;
}

/** Moves the next attempt of these deliveries to `now`, if it lies later. */
export async function bringForward(session: Session, deliveryIds: string[], now: Date): Promise<void> {
  await session.query(`update due set at = $2 where delivery_id = any($1) and at > $2 and isfinite(at)`, [
    deliveryIds,
    now,
  ]);
  await session.query('update delivery set next_attempt_at = $2 where id = any($1) and next_attempt_at > $2', [
    deliveryIds,
    now,
  ]);
}

/** Those of the deliveries that are parked behind an earlier event. */
export async function findParked(session: Session, deliveryIds: string[]): Promise<Set<string>> {
  const rows = await session.query<{ id: string }>(
    `select delivery_id as id from due d
     where delivery_id = any($1) and key is not null and ${IS_BEHIND}`,
    [deliveryIds],
  );
  return new Set(rows.map(({ id }) => id));
}
