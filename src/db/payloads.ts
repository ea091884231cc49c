import type { Session } from './database.ts';

export interface StoredEvent {
  id: string;
  type: string;
  payload: string;
}

/** Of those events that exist, the first ones: as many as it takes to reach `bytes` of payload. */
export function readEventsUpTo(session: Session, eventIds: string[], bytes: number): Promise<StoredEvent[]> {
  return session.query(
    `select id, type, payload from (
       select e.*, place, sum(octet_length(payload)) over (order by place) - octet_length(payload) as bytes_before
       from unnest($1::text[]) with ordinality as wanted(event_id, place),
         lateral (select id, type, payload from event where id = event_id limit 1) e
     ) sized
     where bytes_before < $2 order by place`,
    [eventIds, bytes],
  );
}

export type PayloadTable = 'event' | 'refused_event';

/** `reserve` is told their size first, and may wait for room or throw if that is too much to load. */
export async function readPayloadsWithin(
  session: Session,
  table: PayloadTable,
  ids: string[],
  reserve: (bytes: number) => Promise<void> | void,
): Promise<StoredEvent[]> {
  const rows = `from ${table} where id = any($1)`;
  const [size] = await session.query<{ bytes: number | null }>(`select sum(octet_length(payload)) as bytes ${rows}`, [
    ids,
  ]);
  await reserve(size!.bytes ?? 0);
  return session.query(`select id, type, payload ${rows}`, [ids]);
}
