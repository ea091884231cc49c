import type { Session } from '../../db/database.ts';
import { EVENT_ROW, type EventRow } from '../../db/event-columns.ts';
import { Rowset } from '../../db/rowset.ts';

type Keys = Pick<EventRow, 'tenantId' | 'idempotencyKey' | 'messageId'>;

export interface Original extends EventRow {
  deliveryCount: number;
}

const keys = new Rowset<Keys>({ tenantId: 'text', idempotencyKey: 'text', messageId: 'text' });

const eventWith = (column: string): string =>
  `(select ${EVENT_ROW} from event where ${column} = k.${column} and tenant_id = k.tenant_id and k.${column} is not null limit 1)`;

export const FIND_ORIGINALS = {
  name: 'find-originals',
  text: `
    select e.*, (select count(*) from delivery where event_id = e.id) as "deliveryCount"
    from ${keys.as('k')}, lateral (${eventWith('idempotency_key')} union all ${eventWith('message_id')}) e`,
};

export function hasKey({ idempotencyKey, messageId }: Keys): boolean {
  return idempotencyKey !== null || messageId !== null;
}

/** The stored events that already have an idempotency key or a message id of these. */
export async function findOriginals(session: Session, events: Keys[]): Promise<Original[]> {
  const keyed = events.filter(hasKey);
  return keyed.length > 0 ? session.query(FIND_ORIGINALS, keys.values(keyed)) : [];
}
