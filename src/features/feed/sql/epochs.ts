import type { Session } from '../../../db/database.ts';

/** A point in the feed. A restored database may reuse positions, so each counts within an epoch. */
export interface FeedPosition {
  /** Null is the time before the first epoch. */
  epoch: string | null;
  position: number;
}

/**
 * The place of the newest event. Whoever took a lower position locked the table first, so once the present writers have
 * finished, no event can appear at or below it.
 */
export async function lastPosition(session: Session): Promise<FeedPosition> {
  const [place] = await session.query<FeedPosition>(
    `select (select id from feed_epoch order by number desc limit 1) as epoch,
       (select coalesce(max(position), 0) from event where position > 0) as position`,
  );
  return place!;
}

/** Up to which position a reader at `place` has seen this database's events. Null if its whole epoch was lost. */
export async function positionSeen(session: Session, { epoch, position }: FeedPosition): Promise<number | null> {
  const [seen] = await session.query<{ position: number }>(
    `select least($2::bigint, (select min(after_position) from feed_epoch where number > own.number)) as position
     from (select number from feed_epoch where id = $1 union all select 0 where $1 is null) own`,
    [epoch, position],
  );
  return seen?.position ?? null;
}
