import type { Session } from '../../../db/database.ts';

/** The events that each batch carried, in the order of its body. Null ids are ignored. */
export function readBatchEventIds(
  session: Session,
  batchIds: (string | null)[],
): Promise<{ id: string; eventIds: string[] }[]> {
  return session.query('select id, event_ids as "eventIds" from batch where id = any($1)', [batchIds]);
}
