import type { Session } from '../../../db/database.ts';

/** The sets of rows to count, each by the ids of its owners. */
export interface Owners {
  /** Webhooks. */
  delivered: string[];
  failed: string[];
  /** Tenants. */
  events: string[];
}

/** Stops at `limit` of each kind. A waiting delivery may yet end either way, so it counts for both. */
export async function countRows(
  session: Session,
  { delivered, failed, events }: Owners,
  limit: number,
): Promise<{ deliveries: number; events: number }> {
  const [row] = await session.query<{ deliveries: number; events: number }>(
    `select
       (select count(*) from (
          select from delivery where webhook_id = any($2) and failed_at is not null
          union all select from due where webhook_id = any($1::text[] || $2::text[])
          union all select from delivery where webhook_id = any($1) and delivered_at is not null
          limit $4) found) as deliveries,
       (select count(*) from (select from event where tenant_id = any($3) limit $4) found) as events`,
    [delivered, failed, events, limit],
  );
  return row!;
}
