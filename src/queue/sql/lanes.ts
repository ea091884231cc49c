import type { ServiceFault } from '../../base/service-faults.ts';
import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { Hint } from './hints.ts';

/** A worker, and its place among those that share the lanes. */
export interface Partition {
  workerId: string;
  rank: number;
  count: number;
}

// Of the webhooks in $4, those that are enabled and fall to this partition. A tenant's own cap is exact because all its
// lanes fall to one worker.
const ASSIGNED = `
  select id, share from (
    select id, status,
      coalesce((select id from tenant where id = tenant_id and max_concurrency is not null), id) as share
    from webhook where id = any($4) offset 0
  ) w
  where status in ('ACTIVE', 'FAILING') and (hashtext(share) & 2147483647) % $3 = $2`;

// The update of a lane that is already ours makes a repeat return it again, after an answer was lost.
export const ACQUIRE_LANES = {
  name: 'acquire-lanes',
  text: `
    insert into lane (webhook_id, worker_id, share)
    select id, $1, share from (${ASSIGNED}) a
    where (select true from lane where share = a.share and worker_id <> $1 limit 1) is null
    order by id
    on conflict (webhook_id) do update set share = excluded.share, fault = null where lane.worker_id = $1
    returning webhook_id as id`,
};

const KEEP_LANES = `
  update lane set share = a.share from (${ASSIGNED}) a
  where webhook_id = any($4) and webhook_id = a.id and worker_id = $1
  returning webhook_id as id`;

async function idsFrom(
  session: Session,
  sql: Parameters<Session['query']>[0],
  partition: Partition,
  ids: string[],
): Promise<string[]> {
  const rows = await session.query<{ id: string }>(sql, [partition.workerId, partition.rank, partition.count, ids]);
  return rows.map(({ id }) => id);
}

/** Takes the lanes that fall to this partition and are free. Returns their webhooks. */
export function acquireLanes(session: Session, partition: Partition, webhookIds: string[]): Promise<string[]> {
  return idsFrom(session, ACQUIRE_LANES, partition, webhookIds);
}

/** Of the lanes held, those that still fall to this partition. */
export function keepLanes(session: Session, partition: Partition, webhookIds: string[]): Promise<string[]> {
  return idsFrom(session, KEEP_LANES, partition, webhookIds);
}

export async function releaseLanes(session: Session, workerId: string, webhookIds: string[]): Promise<void> {
  await session.query('delete from lane where webhook_id = any($2) and worker_id = $1', [workerId, webhookIds]);
}

interface LaneFault {
  id: string;
  workerId: string;
  /** Left out once the fault is over. */
  kind?: ServiceFault;
}

const faults = new Rowset<LaneFault>({ id: 'text', workerId: 'text', kind: 'text' });

export async function saveFaults(session: Session, rows: LaneFault[]): Promise<void> {
  if (rows.length === 0) return;
  await session.query(
    `update lane set fault = f.kind from ${faults.as('f')}
     where webhook_id = any(${faults.array('id')}) and webhook_id = f.id and lane.worker_id = f.worker_id`,
    faults.values(rows),
  );
}

/** The faults of ours that keep any of these webhooks from being sent to, by webhook. */
export async function findServiceFaults(
  session: Session,
  webhookIds: readonly string[],
): Promise<Map<string, ServiceFault>> {
  const rows = await session.query<{ id: string; fault: ServiceFault }>(
    'select webhook_id as id, fault from lane where webhook_id = any($1) and fault is not null',
    [webhookIds],
  );
  return new Map(rows.map(({ id, fault }) => [id, fault]));
}

// A loose index scan: one probe for each webhook, however long its backlog.
export const FIND_READY = {
  name: 'find-ready',
  text: `
    with recursive head as (
      (select webhook_id, seq from due where at is null order by webhook_id, seq limit 1)
      union all
      select next.* from head, lateral (
        select webhook_id, seq from due where at is null and webhook_id > head.webhook_id order by webhook_id, seq limit 1
      ) next
    )
    select webhook_id as "webhookId", seq from head`,
};

/** A hint for every webhook that has ready deliveries. Makes up for lost notifications. */
export function findReady(session: Session): Promise<Hint[]> {
  return session.query(FIND_READY);
}

/** When each of these webhooks was last sent to, so that a rate holds when a lane changes hands. */
export async function lastAttemptTimes(session: Session, webhookIds: string[]): Promise<Map<string, number>> {
  if (webhookIds.length === 0) return new Map();
  const rows = await session.query<{ id: string; at: Date }>(
    `select w.id, a.created_at as at from unnest($1::text[]) as w(id),
       lateral (select created_at from attempt where webhook_id = w.id order by created_at desc limit 1) a`,
    [webhookIds],
  );
  return new Map(rows.map(({ id, at }) => [id, at.getTime()]));
}
