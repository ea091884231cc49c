import type { Session } from '../../db/database.ts';
import { EVENT_COLUMNS, EVENT_ROW, type EventRow } from '../../db/event-columns.ts';
import { Rowset } from '../../db/rowset.ts';

/** An event that was taken out of a queue that all tenants share, since its own is slow to check or to route. */
export interface DeferredEvent extends EventRow {
  /** False for a row of an outbox, which may yet be refused. */
  isChecked: boolean;
}

const ROWS_AT_ONCE = 2000;
const BYTES_AT_ONCE = 2 * 1024 * 1024;

const deferred = new Rowset<DeferredEvent>({ ...EVENT_COLUMNS, isChecked: 'boolean' });

export async function deferEvents(session: Session, events: DeferredEvent[]): Promise<void> {
  if (events.length === 0) return;
  await session.query(
    `with tenants as (insert into tenant (id) select distinct unnest(${deferred.array('tenantId')}) on conflict do nothing)
     insert into deferred_event (${deferred.names}) select * from ${deferred.as('d')}`,
    deferred.values(events),
  );
}

/** Those of the tenants that have deferred events. Their later events must be deferred too, to keep the order. */
export async function findDeferring(session: Session, tenantIds: string[]): Promise<Set<string>> {
  const rows = await session.query<{ id: string }>(
    `select id from unnest($1::text[]) as t(id)
     where (select true from deferred_event where tenant_id = t.id order by seq limit 1)`,
    [tenantIds],
  );
  return new Set(rows.map(({ id }) => id));
}

/** Every tenant that has deferred events, with one probe of the index for each. */
export async function listDeferring(session: Session): Promise<string[]> {
  const rows = await session.query<{ id: string }>(
    `with recursive found as (
       select min(tenant_id) as id from deferred_event
       union all
       select (select min(tenant_id) from deferred_event where tenant_id > found.id) from found where id is not null
     )
     select id from found where id is not null`,
  );
  return rows.map(({ id }) => id);
}

/** The tenant's oldest deferred events. */
export function readDeferred(session: Session, tenantId: string): Promise<DeferredEvent[]> {
  return session.query(
    `select ${EVENT_ROW}, is_checked as "isChecked"
     from (
       select *, sum(octet_length(payload)) over (order by seq) - octet_length(payload) as bytes_before
       from (select * from deferred_event where tenant_id = $1 order by seq limit ${ROWS_AT_ONCE}) oldest
     ) sized
     where bytes_before < ${BYTES_AT_ONCE} order by seq`,
    [tenantId],
  );
}

/** Locks the events. False if another process has taken one of them since they were read. */
export async function lockDeferred(session: Session, ids: string[]): Promise<boolean> {
  const locked = await session.query('select from deferred_event where id = any($1) for update skip locked', [ids]);
  return locked.length === ids.length;
}

export async function deleteDeferred(session: Session, ids: string[]): Promise<void> {
  await session.query('delete from deferred_event where id = any($1)', [ids]);
}
