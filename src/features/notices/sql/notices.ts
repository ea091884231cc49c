import { OPERATIONAL_PREFIX } from '../../../base/event-types.ts';
import { idBoundary } from '../../../base/ids.ts';
import type { Session } from '../../../db/database.ts';
import { lockFairShare } from '../../../db/fair-share.ts';
import { Rowset } from '../../../db/rowset.ts';
import type { Notice, WhyNotMailed } from '../../../entities/notice.ts';
import { OPERATOR_TENANT } from '../../../entities/tenant.ts';

/** A notice, with what is known now of its webhook and of the tenant whose contacts hear of it. */
export interface AddressedNotice extends Omit<Notice, 'createdAt' | 'isDispatched' | 'whyNotMailed'> {
  url: string | null;
  description: string | null;
  notifyEmails: string[];
  tenantName: string | null;
  contacts: string[];
  operatorContacts: string[];
}

/** Leaves out those of a tenant that is being erased. */
export function readNotices(session: Session, ids: string[]): Promise<AddressedNotice[]> {
  return session.query(
    `select n.id, n.tenant_id as "tenantId", webhook_id as "webhookId", kind, message, halted_count as "haltedCount",
       is_quiet as "isQuiet", url, description, coalesce(notify_emails, '{}') as "notifyEmails",
       t.name as "tenantName", coalesce(contacts, '{}') as contacts,
       coalesce((select contacts from tenant where id = $2), '{}') as "operatorContacts"
     from notice n
       left join lateral (select * from webhook where id = n.webhook_id limit 1) w on true
       left join lateral (select * from tenant where id = coalesce(n.tenant_id, $2) limit 1) t on true
     where n.id = any($1) and erasing_since is null order by n.id`,
    [ids, OPERATOR_TENANT],
  );
}

/** Locks each tenant's oldest undispatched notices, skipping those that another process has. Returns their ids. */
export async function lockWaitingNotices(session: Session, limit: number): Promise<string[]> {
  const sql = lockFairShare({
    table: 'notice',
    columns: 'id',
    tenant: `coalesce(tenant_id, '')`,
    waiting: 'not is_dispatched',
    order: 'id',
  });
  return (await session.query<{ id: string }>(sql, [limit])).map(({ id }) => id);
}

export async function markDispatched(session: Session, ids: string[]): Promise<void> {
  await session.query('update notice set is_dispatched = true where id = any($1)', [ids]);
}

export async function markNotMailed(session: Session, notices: Pick<Notice, 'id'>[], why: WhyNotMailed): Promise<void> {
  if (notices.length === 0) return;
  await session.query('update notice set why_not_mailed = $2 where id = any($1)', [notices.map(({ id }) => id), why]);
}

export interface FinalFailure {
  seq: number;
  tenantId: string;
  deliveryId: string;
  cycle: number;
  number: number;
}

const FAILURE = 'seq, tenant_id as "tenantId", delivery_id as "deliveryId", cycle, number';

export function lockFinalFailures(session: Session, limit: number): Promise<FinalFailure[]> {
  return session.query(lockFairShare({ table: 'final_failure', columns: FAILURE, order: 'seq' }), [limit]);
}

export async function deleteFinalFailures(session: Session, done: FinalFailure[]): Promise<void> {
  await session.query('delete from final_failure where seq = any($1)', [done.map(({ seq }) => seq)]);
}

export interface LastAttempt extends FinalFailure {
  webhookId: string;
  url: string;
  eventId: string;
  eventType: string;
  responseStatus: number;
  errorCode: string;
  reason: string;
  createdAt: Date;
}

const failures = new Rowset<FinalFailure>({
  seq: 'bigint',
  tenantId: 'text',
  deliveryId: 'text',
  cycle: 'integer',
  number: 'integer',
});

/** Leaves out those of a tenant that is being erased, and those that retention has removed. */
export function readLastAttempts(session: Session, wanted: FinalFailure[]): Promise<LastAttempt[]> {
  return session.query(
    `select ${FAILURE}, a.*, d.*
     from ${failures.as('f')}, lateral (
       select webhook_id as "webhookId", url, response_status as "responseStatus", error_code as "errorCode", reason,
         created_at as "createdAt"
       from attempt where delivery_id = f.delivery_id and cycle = f.cycle and number = f.number and not is_halt limit 1
     ) a, lateral (
       select event_id as "eventId", event_type as "eventType" from delivery where id = f.delivery_id limit 1
     ) d
     where (select erasing_since is null from tenant where id = f.tenant_id) order by seq`,
    failures.values(wanted),
  );
}

export interface HaltTally {
  tenantId: string;
  webhookId: string;
  haltedCount: number;
  reason: string;
  /** Nothing but operational events were halted. */
  isQuiet: boolean;
}

/** A webhook's count of halts is reported once it has not grown for this long, or for longer if deliveries wait. */
const IDLE_FOR = '5 seconds';
const IDLE_WITH_QUEUE_FOR = '1 minute';
/** Halts that never stop, as of each new event to a disabled webhook, are summed up this often. */
const SUMMARY_EVERY_MS = 3_600_000;

/** Removes the tallies that are ready to be summed up. */
export function takeHaltTallies(session: Session, nowMs: number, limit: number): Promise<HaltTally[]> {
  const earlierMs = nowMs - SUMMARY_EVERY_MS;
  return session.query(
    `with taken as (
       delete from halt_tally where webhook_id = any(array(
         select webhook_id from halt_tally h
         where (select true from notice where webhook_id = h.webhook_id and id > $3 and kind = 'HALTED' limit 1) is null
           and (first_at <= $2 or last_at <= $1::timestamptz - coalesce(
             (select interval '${IDLE_WITH_QUEUE_FOR}' from due where webhook_id = h.webhook_id limit 1), '${IDLE_FOR}'))
         limit $4 for update skip locked))
       returning *
     )
     select w.tenant_id as "tenantId", webhook_id as "webhookId", halted as "haltedCount", reason, (
         select true from attempt a
         where webhook_id = h.webhook_id and created_at between first_at and last_at and is_halt
           and (select not starts_with(event_type, $5) from delivery where id = a.delivery_id)
         limit 1
       ) is null as "isQuiet"
     from taken h, lateral (select tenant_id from webhook where id = h.webhook_id limit 1) w`,
    [new Date(nowMs), new Date(earlierMs), idBoundary('ntc', earlierMs), limit, OPERATIONAL_PREFIX],
  );
}

/**
 * Which of the tenants subscribe to which of the operational types. Postgres does the matching, because a tenant may
 * have 100,000 patterns. No pattern holds a space, so that can be the escape character.
 */
export function findSubscriptions(
  session: Session,
  tenantIds: string[],
  types: string[],
): Promise<{ tenantId: string; type: string }[]> {
  return session.query(
    `select t.id as "tenantId", type from unnest($1::text[]) t (id), unnest($2::text[]) type, lateral (
       select from webhook, unnest(subscribed_events) pattern
       where tenant_id = t.id and deleted_at is null and has_operational(subscribed_events) and starts_with(pattern, $3)
         and type like replace(replace(replace(pattern, '%', ' %'), '_', ' _'), '*', '%') escape ' '
       limit 1
     ) subscriber`,
    [tenantIds, types, OPERATIONAL_PREFIX],
  );
}
