import type { Session } from '../../db/database.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { lockWithBatchMembers } from './batches.ts';
import { lockOrder, settleOrder } from './order.ts';

export interface Halt {
  webhook: { id: string; url: string };
  policy: { name: string; version: number };
  reason: string;
  now: Date;
}

const HALT = `
  with dequeued as (
    delete from due where delivery_id = any($1) returning delivery_id, key
  ), ended as (
    update delivery set failed_at = $2, next_attempt_at = null
    where id = any(array(select delivery_id from dequeued))
    returning id, tenant_id, webhook_id, cycle, attempt_count
  ), logged as (
    insert into attempt (delivery_id, tenant_id, webhook_id, cycle, number, is_halt, created_at, url,
      error_code, error, reason, policy_name, policy_version)
    select id, tenant_id, webhook_id, cycle, attempt_count + 1, true, $2, $3, 'HALTED', $4, $4, $5, $6 from ended
  )
  select count(*), coalesce(array_agg(distinct key) filter (where key is not null), '{}') as keys from dequeued`;

/** Ends those of one webhook's deliveries that are unfinished, and the rest of their batches. Returns how many. */
export async function haltDeliveries(session: Session, deliveryIds: string[], halt: Halt): Promise<number> {
  const { webhook, policy, reason, now } = halt;
  // Before any row, since the recorder holds this lock while it parks rows.
  await lockOrder(session, [webhook.id]);
  const ids = await lockWithBatchMembers(session, deliveryIds);
  const [row] = await session.query<{ count: number; keys: string[] }>(HALT, [
    ids,
    now,
    webhook.url,
    reason,
    policy.name,
    policy.version,
  ]);
  await settleOrder(
    session,
    row!.keys.map((key) => ({ webhookId: webhook.id, key })),
  );
  return row!.count;
}

/** As `haltDeliveries`, for halts that nobody asked for one by one: they are counted towards a summary notice. */
export async function haltAndTally(session: Session, deliveryIds: string[], halt: Halt): Promise<number> {
  const halted = await haltDeliveries(session, deliveryIds, halt);
  if (halted === 0) return 0;
  await session.query(
    `insert into halt_tally values ($1, $2, $3, $4, $4) on conflict (webhook_id)
     do update set halted = halt_tally.halted + $2, reason = $3, last_at = $4`,
    [halt.webhook.id, halted, halt.reason, halt.now],
  );
  return halted;
}

/** The webhook's oldest unfinished deliveries whose ids sort before `beforeId`. */
export async function oldestWaiting(
  session: Session,
  webhookId: string,
  beforeId: string,
  limit: number,
): Promise<string[]> {
  const rows = await session.query<{ id: string }>(
    `select delivery_id as id from due where webhook_id = $1 and delivery_id < $2
     order by delivery_id limit $3`,
    [webhookId, beforeId, limit],
  );
  return rows.map(({ id }) => id);
}

export interface InactiveWebhook extends Pick<Webhook, 'id' | 'url' | 'policyName' | 'disabledAt' | 'deletedAt'> {
  tenantPolicyName: string | null;
  oldestId: string;
}

/** Disabled and deleted webhooks that have unfinished deliveries, each with its oldest. */
export function findInactiveWithBacklog(session: Session): Promise<InactiveWebhook[]> {
  return session.query(
    `select w.id, url, policy_name as "policyName", disabled_at as "disabledAt", deleted_at as "deletedAt",
       (select policy_name from tenant where id = w.tenant_id) as "tenantPolicyName", d.delivery_id as "oldestId"
     from webhook w,
       lateral (select delivery_id from due where webhook_id = w.id order by delivery_id limit 1) d
     where w.status in ('DISABLED', 'DELETED')`,
  );
}
