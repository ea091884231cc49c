import type { Session } from '../../../db/database.ts';

const DELETE_EVENTS = `
  delete from event where id = any($1) and (select true from delivery where event_id = event.id limit 1) is null
  returning id`;

/** Deletes what is kept beside the events. Gives a row if one of them has a delivery after all. */
const DELETE_DEPENDENTS = `
  with traces as (delete from removed_delivery where event_id = any($1)),
    aliases as (delete from event_alias where event_id = any($1))
  select event_id from delivery where event_id = any($1) order by event_id limit 1`;

/**
 * Deletes those of the events that have no delivery, and returns their ids.
 *
 * Whoever adds a delivery or an alias locks the event meanwhile. The delete waits for that lock, but only a later
 * statement can see the new row. Undoing this rare case costs far less than locking every event first.
 */
export async function deleteEvents(session: Session, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  await session.query('savepoint events');
  for (;;) {
    const deletedIds = (await session.query<{ id: string }>(DELETE_EVENTS, [ids])).map(({ id }) => id);
    const added = await session.query(DELETE_DEPENDENTS, [deletedIds]);
    if (added.length === 0) return new Set(deletedIds);
    await session.query('rollback to events');
  }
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
