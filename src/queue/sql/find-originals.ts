import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { EventRow } from './insert-events.ts';

type Key = Pick<EventRow, 'tenantId' | 'idempotencyKey'>;

export interface Original extends EventRow {
  deliveryCount: number;
}

const keys = new Rowset<Key>({ tenantId: 'text', idempotencyKey: 'text' });

export const FIND_ORIGINALS = {
  name: 'find-originals',
  text: `
    select e.id, k.tenant_id as "tenantId", e.type, k.idempotency_key as "idempotencyKey",
      e.ordering_key as "orderingKey", e.payload,
      (select count(*) from delivery where event_id = e.id) as "deliveryCount"
    from ${keys.as('k')}, lateral (
      select * from event where idempotency_key = k.idempotency_key and tenant_id = k.tenant_id limit 1
    ) e`,
};

/** The stored events that already have these idempotency keys. */
export async function findOriginals(session: Session, wanted: Key[]): Promise<Original[]> {
  return wanted.length > 0 ? session.query(FIND_ORIGINALS, keys.values(wanted)) : [];
}
