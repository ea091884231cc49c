import type { Conditions } from '../../../db/conditions.ts';
import type { Session } from '../../../db/database.ts';
import { EVENT_ROW_WITHOUT_PAYLOAD } from '../../../db/event-columns.ts';
import { Event } from '../../../entities/event.ts';

/** The first events that meet `where`, by id or by position in the feed. */
export async function readEventsWithoutPayload(
  session: Session,
  where: Conditions,
  order: 'id' | 'position',
  limit: number,
): Promise<(Event & { position: number })[]> {
  const rows = await session.query<{ position: number }>(
    `select position, ${EVENT_ROW_WITHOUT_PAYLOAD} from event where ${where.sql} order by ${order} limit ${limit}`,
    where.values,
  );
  return rows.map((row) => Object.assign(new Event(), row));
}
