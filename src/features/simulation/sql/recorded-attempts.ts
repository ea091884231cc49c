import type { AttemptError } from '../../../base/outcome.ts';
import type { Database } from '../../../db/database.ts';

const ROWS_AT_ONCE = 500;

export interface LoggedAttempt {
  tenantId: string;
  webhookId: string;
  deliveryId: string;
  batchId: string | null;
  eventType: string;
  cycle: number;
  number: number;
  status: number;
  errorCode: AttemptError | null;
  /** JSON. */
  headers: string;
  timeMs: number;
  latencyMs: number;
  policyName: string;
  willRetry: boolean;
  reason: string;
  /** Of the delivery, as it stands now. */
  isDelivered: boolean;
  finishedMs: number | null;
  lastCycle: number;
}

/** Hands `take` the attempts that meet `where`, oldest first and a few at a time, until it returns false. */
export function scanAttempts(
  db: Database,
  where: { sql: string; values: unknown[] },
  take: (attempts: LoggedAttempt[]) => boolean,
): Promise<void> {
  return db.transaction(async (session) => {
    await session.query(
      `declare recorded no scroll cursor for
       select a.tenant_id as "tenantId", a.webhook_id as "webhookId", delivery_id as "deliveryId",
         batch_id as "batchId", event_type as "eventType", a.cycle, number, a.response_status as status,
         error_code as "errorCode", response_headers as headers, round(date_part('epoch', created_at) * 1000) as "timeMs",
         latency_ms as "latencyMs", policy_name as "policyName", retry_at is not null as "willRetry", reason,
         delivered_at is not null as "isDelivered", d.cycle as "lastCycle",
         round(date_part('epoch', coalesce(delivered_at, failed_at)) * 1000) as "finishedMs"
       from (select * from attempt where ${where.sql} order by created_at, webhook_id, batch_id, delivery_id) a,
         lateral (select * from delivery where id = a.delivery_id limit 1) d`,
      where.values,
    );
    for (;;) {
      const attempts = await session.query<LoggedAttempt>(`fetch ${ROWS_AT_ONCE} from recorded`);
      if (attempts.length === 0 || !take(attempts)) return;
    }
  });
}
