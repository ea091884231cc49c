import { Conditions } from '../../../db/conditions.ts';
import type { Session } from '../../../db/database.ts';
import { isWithheldSql } from '../../../db/grants.ts';
import { IS_SENT_AGAIN } from '../../../db/sent-again.ts';
import { FIND_READY } from '../../../queue/index.ts';

/** Where each class of latency but the first begins, as the trigger `tally_attempts` sorts them. */
export const LATENCY_BOUNDS_MS = [2, 5, 10, 20, 35, 60, 100, 175, 300, 500, 1000, 2000, 5000, 10_000, 30_000];

/** Successes, failed attempts and final failures, then the attempts in each class of latency. */
export type Counts = [delivered: number, failedAttempts: number, failed: number, ...latencies: number[]];

export interface StatsScope {
  tenantId?: string | null;
  webhookId?: string | null;
}

const SUMS = [
  'sum(delivered)',
  'sum(failed_attempts)',
  'sum(failed)',
  ...[0, ...LATENCY_BOUNDS_MS].map(
    (_, i) => `sum(case when latency_class = ${i} then delivered + failed_attempts else 0 end)`,
  ),
];

const ADD_UP = `
  on conflict (scope, at, is_hourly) do update
  set counts = array[${SUMS.map((_, i) => `stat.counts[${i + 1}] + excluded.counts[${i + 1}]`).join()}]`;

/** Moves up to `limit` rows of the tally into the counts by minute. Returns how many. */
export async function foldTally(session: Session, limit: number): Promise<number> {
  const [row] = await session.query<{ count: number }>(
    `with taken as (
       delete from attempt_tally where ctid = any(array(select ctid from attempt_tally limit $1 for update skip locked))
       returning *
     ), folded as (
       insert into stat
       select at, false, coalesce(webhook_id, 't' || tenant_id, ''), tenant_id, array[${SUMS.join()}]
       from (select *, (select tenant_id from webhook where id = webhook_id) from taken offset 0) t
       where (select erasing_since is null from tenant where id = tenant_id)
       group by at, rollup (tenant_id, webhook_id) order by 3, 1
       ${ADD_UP}
     )
     select count(*) from taken`,
    [limit],
  );
  return row!.count;
}

/** Moves up to `limit` counts by minute, from before `before`, into those by hour. Returns how many. */
export async function coarsen(session: Session, before: Date, limit: number): Promise<number> {
  const [row] = await session.query<{ count: number }>(
    `with taken as (
       delete from stat where ctid = any(array(
         select ctid from stat where not is_hourly and at < $1 order by at limit $2 for update skip locked))
       returning *
     ), folded as (
       insert into stat
       select date_trunc('hour', at), true, scope, tenant_id, array[${SUMS.map((_, i) => `sum(counts[${i + 1}])`).join()}]
       from taken group by 1, 3, 4 order by 3, 1
       ${ADD_UP}
     )
     select count(*) from taken`,
    [before, limit],
  );
  return row!.count;
}

export async function pruneStats(session: Session, before: Date, limit: number): Promise<number> {
  const pruned = await session.query(
    `delete from stat where ctid = any(array(select ctid from stat where is_hourly and at < $1 order by at limit $2))
     returning 1`,
    [before, limit],
  );
  return pruned.length;
}

export function readCounts(
  session: Session,
  { tenantId, webhookId }: StatsScope,
  since: Date,
  until: Date,
): Promise<{ at: Date; counts: Counts }[]> {
  const scope = webhookId ?? (tenantId ? `t${tenantId}` : '');
  return session.query('select at, counts from stat where scope = $1 and at >= $2 and at < $3', [scope, since, until]);
}

/** Counts up to `limit` deliveries that failed within the range, and whose event could be sent again but has not been. */
export async function countStillFailed(
  session: Session,
  { tenantId, webhookId }: StatsScope,
  { since, until, exceptTenantId, limit }: { since: Date; until: Date; exceptTenantId: string | null; limit: number },
): Promise<number> {
  const where = new Conditions()
    .idIs('tenant_id', tenantId)
    .idIs('webhook_id', webhookId)
    .given('tenant_id <> ?', exceptTenantId)
    .given('failed_at >= ?', since)
    .given('failed_at < ?', until)
    .always(`delivered_at is null and not ${IS_SENT_AGAIN}`)
    .always(`not ${isWithheldSql('event_type', 'tenant_id')}`);
  const [row] = await session.query<{ count: number }>(
    `select count(*) from (select from delivery d where ${where.sql} limit ${where.parameter(limit)}) failed`,
    where.values,
  );
  return row!.count;
}

/** The first ready delivery of each enabled webhook. Cheap however long their queues are. */
export function headsOfQueues(
  session: Session,
  { tenantId, webhookId }: StatsScope,
): Promise<{ id: string; nextAttemptAt: Date | null; status: string }[]> {
  const id = webhookId ?? tenantId;
  const candidates = id
    ? `select id from webhook where ${webhookId ? 'id' : 'tenant_id'} = $1`
    : `select "webhookId" from (${FIND_READY.text}) ready`;
  return session.query(
    `select d.id, d.next_attempt_at as "nextAttemptAt", w.status
     from webhook w, lateral (
       select id, next_attempt_at from delivery
       where id = (select delivery_id from due where webhook_id = w.id and at is null order by seq limit 1) limit 1
     ) d
     where w.id = any(array(${candidates})) and w.status in ('ACTIVE', 'FAILING')`,
    id ? [id] : [],
  );
}

/** Makes all reads of the transaction see the same moment, so that one count can be subtracted from another. */
export async function useOneSnapshot(session: Session): Promise<void> {
  await session.query('set transaction isolation level repeatable read');
}
