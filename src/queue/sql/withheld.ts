import type { Session } from '../../db/database.ts';
import { isWithheldSql } from '../../db/grants.ts';

/** The ids of the webhooks that have unfinished deliveries, of one tenant or of all. */
export async function findWithBacklog(session: Session, tenantId: string | null): Promise<string[]> {
  const rows = await session.query<{ id: string }>(
    `select id from webhook w
     where ($1::text is null or tenant_id = $1) and (select true from due where webhook_id = w.id limit 1)`,
    [tenantId],
  );
  return rows.map(({ id }) => id);
}

/** The next of the webhook's unfinished deliveries after `afterId`. */
export function readWaiting(
  session: Session,
  webhookId: string,
  afterId: string,
  limit: number,
): Promise<{ id: string; isWithheld: boolean }[]> {
  return session.query(
    `select delivery_id as id,
       (select ${isWithheldSql('event_type', 'tenant_id')} from delivery where id = delivery_id) as "isWithheld"
     from due where webhook_id = $1 and delivery_id > $2 order by delivery_id limit $3`,
    [webhookId, afterId, limit],
  );
}
