import type { Session } from '../../../db/database.ts';
import { isWithheldSql } from '../../../db/grants.ts';
import { IS_SENT_AGAIN } from '../../../db/sent-again.ts';

export interface Failure {
  id: string;
  failedAt: Date;
  isSentAgain: boolean;
}

/** The next of the webhook's deliveries, after `afterId`, that failed within the two times and whose type is not withheld. */
export function findFailed(
  session: Session,
  webhookId: string,
  { since, until, afterId, limit }: { since: Date; until: Date; afterId: string; limit: number },
): Promise<Failure[]> {
  return session.query(
    `select id, failed_at as "failedAt", ${IS_SENT_AGAIN} as "isSentAgain"
     from delivery d where webhook_id = $1 and failed_at between $2 and $3 and id > $4
       and not ${isWithheldSql('event_type', 'tenant_id')}
     order by id limit $5`,
    [webhookId, since, until, afterId, limit],
  );
}
