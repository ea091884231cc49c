import type { Session } from '../../../db/database.ts';

/** Revokes the open sessions that were let in under another fingerprint, and the portal links that they made. */
export async function revokeOtherSessions(session: Session, fingerprint: string | null, now: Date): Promise<void> {
  await session.query(
    `update api_key set revoked_at = $2
     where revoked_at is null and expires_at > $2 and coalesce(maker_id, id) in (
       select id from api_key where person is not null and sign_in_fingerprint is distinct from $1)`,
    [fingerprint, now],
  );
}
