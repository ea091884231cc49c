import type { Session } from '../../../db/database.ts';

/** The length of all the `subscribedEvents` of a tenant's webhooks together. */
export async function sumPatternChars(session: Session, tenantId: string): Promise<number> {
  const [row] = await session.query<{ chars: number | null }>(
    `select sum(octet_length(array_to_string(subscribed_events, ''))) as chars
     from webhook where tenant_id = $1 and deleted_at is null`,
    [tenantId],
  );
  return row!.chars ?? 0;
}
