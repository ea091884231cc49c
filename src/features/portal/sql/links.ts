import type { Session } from '../../../db/database.ts';

/** Deletes up to `limit` keys of portal links that expired before `before`. */
export async function deleteExpiredLinks(session: Session, before: Date, limit: number): Promise<void> {
  await session.query(
    `delete from api_key where id = any(array(
       select id from api_key where maker_id is not null and expires_at < $1 limit $2 for update skip locked))`,
    [before, limit],
  );
}
