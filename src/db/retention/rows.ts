import type { Session } from '../database.ts';

const HAS_NO_DELIVERY = '(select true from delivery where event_id = event.id limit 1) is null';

/** Deletes those of the events that have no delivery, and returns their ids. */
export async function deleteEvents(session: Session, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  // A replay or recovery holds the event while it adds a delivery. Only a statement that starts after ours has waited
  // for that lock can see the delivery.
  const locked = await session.query<{ id: string }>(
    `select id from event where id = any($1) and ${HAS_NO_DELIVERY} for update`,
    [ids],
  );
  const deleted = await session.query<{ id: string }>(
    `with gone as (delete from event where id = any($1) and ${HAS_NO_DELIVERY} returning id),
       traces as (delete from removed_delivery where event_id = any(array(select id from gone)))
     select id from gone`,
    [locked.map(({ id }) => id)],
  );
  return new Set(deleted.map(({ id }) => id));
}

/** Removes those of these deleted webhooks whose log is gone. Returns how many. */
export async function removeWebhooks(session: Session, ids: string[]): Promise<number> {
  if (ids.length === 0) return 0;
  const removed = await session.query(
    `delete from webhook where id = any(array(
       select id from webhook w where id = any($1) and deleted_at is not null
         and (select webhook_id from delivery where webhook_id = w.id limit 1) is null
       for update skip locked))
     returning 1`,
    [ids],
  );
  return removed.length;
}

const OLD = {
  notice: 'id < $1 and is_dispatched order by id',
  audit_entry: 'id < $1 order by id',
  api_key: 'expires_at < $1 order by expires_at',
};

/** `before` is an id, or for keys a time. Returns how many were deleted. */
export async function deleteOld(
  session: Session,
  table: keyof typeof OLD,
  before: string | Date,
  limit: number,
): Promise<number> {
  const deleted = await session.query(
    `delete from ${table} where id = any(array(select id from ${table} where ${OLD[table]} limit $2)) returning 1`,
    [before, limit],
  );
  return deleted.length;
}
