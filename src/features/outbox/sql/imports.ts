import { idBoundary } from '../../../base/ids.ts';
import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';

/** A receipt is deleted as soon as its rows have left the outbox. One that a crash left behind is kept this long. */
const KEEP_RECEIPT_MS = 90 * 86_400_000;

/** The id that the outbox gave to a duplicate, and the earlier event with the same idempotency key. */
export interface Alias {
  id: string;
  eventId: string;
}

const ids = new Rowset<{ id: string }>({ id: 'text' });
const aliases = new Rowset<Alias>({ id: 'text', eventId: 'text' });

const FIND_KEPT = {
  name: 'find-kept',
  text: ['event', 'deferred_event', 'refused_event', 'event_alias']
    .map((table) => `select id from ${table} where id = any(${ids.array('id')})`)
    .join(' union all '),
};

/** The ids among these rows that the service holds already. A restored backup of an outbox brings such rows back. */
export async function findAlreadyStored(session: Session, rows: { id: string }[]): Promise<Set<string>> {
  return new Set((await session.query<{ id: string }>(FIND_KEPT, ids.values(rows))).map(({ id }) => id));
}

/** The lock makes whoever deletes the event wait, and so find the alias afterwards. */
export async function insertAliases(session: Session, rows: Alias[]): Promise<void> {
  if (rows.length === 0) return;
  await session.query(
    `insert into event_alias (id, event_id, tenant_id)
     select a.id, a.event_id, e.tenant_id
     from ${aliases.as('a')}, lateral (select tenant_id from event where id = a.event_id for key share) e`,
    aliases.values(rows),
  );
}

export async function findAliases(session: Session, wanted: readonly string[]): Promise<Alias[]> {
  return session.query('select id, event_id as "eventId" from event_alias where id = any($1)', [wanted]);
}

/** The ids among these rows that have a receipt. It holds even if the event has been pruned or discarded since. */
export async function findReceipted(session: Session, rows: { id: string }[]): Promise<Set<string>> {
  const found = await session.query<{ id: string }>(
    `select id from (select unnest(event_ids) as id from outbox_receipt) r where id in (select id from ${ids.as('i')})`,
    ids.values(rows),
  );
  return new Set(found.map(({ id }) => id));
}

export async function insertReceipt(session: Session, id: string, rows: { id: string }[]): Promise<void> {
  await session.query(`insert into outbox_receipt values ($2, ${ids.array('id')})`, [...ids.values(rows), id]);
}

export async function deleteReceipt(session: Session, id: string, nowMs: number): Promise<void> {
  const expired = idBoundary('bat', nowMs - KEEP_RECEIPT_MS);
  await session.query('delete from outbox_receipt where id = $1 or id < $2', [id, expired]);
}
