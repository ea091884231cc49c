import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import type { SweptRow } from './sweeps.ts';

export interface SweptDelivery extends SweptRow {
  eventId: string;
  isDelivered: boolean;
  finishedMs: number | null;
}

export const DELIVERY_COLUMNS = [
  'event_id as "eventId"',
  'delivered_at is not null as "isDelivered"',
  `round(date_part('epoch', coalesce(delivered_at, failed_at)) * 1000) as "finishedMs"`,
];

export interface Expired {
  id: string;
  /** It stays if it has been retried since it was read, and so has not finished by this time. */
  finishedBy: number;
  /** It stays if it was halted after this time, since a request may be in flight whose result is yet to be logged. */
  haltedBy: number;
}

const expired = new Rowset<Expired>({ id: 'text', finishedBy: 'timestamptz', haltedBy: 'timestamptz' });

const HAS_NO_MEMBER = '(select true from delivery where id = any(delivery_ids) limit 1) is null';

/** Deletes deliveries with their attempts, and the batches that this empties. Returns the ids of those deleted. */
export async function deleteDeliveries(session: Session, rows: Expired[]): Promise<Set<string>> {
  if (rows.length === 0) return new Set();
  const deleted = await session.query<{ id: string }>(
    `delete from delivery d using ${expired.as('e')}
     where d.id = any(${expired.array('id')}) and d.id = e.id and coalesce(delivered_at, failed_at) <= e.finished_by
       and (failed_at is null or failed_at <= e.halted_by
         or (select true from attempt where delivery_id = d.id and cycle = d.cycle and is_halt limit 1) is null)
     returning d.id`,
    expired.values(rows),
  );
  const ids = deleted.map(({ id }) => id);
  await session.query(
    `with gone as (delete from attempt where delivery_id = any($1) returning batch_id)
     delete from batch
     where id = any(array(select distinct batch_id from gone where batch_id is not null)) and ${HAS_NO_MEMBER}`,
    [ids],
  );
  return new Set(ids);
}

/** Looks at the batches after `afterId` for any that were halted unsent, to which no attempt leads. Returns the last. */
export async function deleteEmptyBatches(session: Session, afterId: string, limit: number): Promise<string | null> {
  const [row] = await session.query<{ lastId: string | null }>(
    `with seen as (select id from batch where id > $1 order by id limit $2),
       gone as (delete from batch where id = any(array(select id from seen)) and ${HAS_NO_MEMBER})
     select max(id) as "lastId" from seen`,
    [afterId, limit],
  );
  return row!.lastId;
}

const rechecks = new Rowset<{ id: string; nextAt: number }>({ id: 'text', nextAt: 'timestamptz' });

/** Notes when to look again at deliveries that the sweep has moved past but could not delete yet. */
export async function scheduleRechecks(session: Session, rows: { id: string; nextAt: number }[]): Promise<void> {
  if (rows.length === 0) return;
  await session.query(
    `insert into spared_delivery select * from ${rechecks.as('s')} on conflict (id) do update set next_at = excluded.next_at`,
    rechecks.values(rows),
  );
}

/** Takes the due rechecks off the list. `count` includes those whose delivery has been deleted meanwhile. */
export async function takeDueRechecks(
  session: Session,
  now: Date,
  limit: number,
): Promise<{ count: number; deliveries: SweptDelivery[] }> {
  const taken = await session.query<{ id: string }>(
    `delete from spared_delivery
     where id = any(array(select id from spared_delivery where next_at <= $1 order by next_at limit $2)) returning id`,
    [now, limit],
  );
  const deliveries = await session.query<SweptDelivery>(
    `select id, webhook_id as "ownerId", ${DELIVERY_COLUMNS.join()} from delivery where id = any($1)`,
    [taken.map(({ id }) => id)],
  );
  return { count: taken.length, deliveries };
}

const removed = new Rowset<SweptDelivery>({ eventId: 'text', ownerId: 'text', isDelivered: 'boolean' });

/** Records how deleted deliveries ended, while their events remain, so that a recovery knows what has arrived. */
export async function recordRemoved(session: Session, rows: SweptDelivery[]): Promise<void> {
  if (rows.length === 0) return;
  await session.query(
    `insert into removed_delivery (event_id, webhook_id, was_delivered)
     select event_id, owner_id, bool_or(is_delivered) from ${removed.as('r')}
     where (select true from event where id = r.event_id) group by event_id, owner_id
     on conflict (event_id, webhook_id) do update set was_delivered = true where excluded.was_delivered`,
    removed.values(rows),
  );
}
