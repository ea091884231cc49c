import type { Session } from '../../../db/database.ts';
import { outwaitEventWriters } from '../../../db/event-horizon.ts';
import { OPERATOR_TENANT } from '../../../entities/tenant.ts';

// In the statements of this file, $1 is the tenant and $2 the most rows to take.
const WEBHOOKS = 'select id from webhook where tenant_id = $1';
const OF_TENANT = 'tenant_id = $1';
const OF_WEBHOOKS = `webhook_id = any(array(${WEBHOOKS}))`;

function someOf(table: string, condition: string): string {
  return `ctid = any(array(select ctid from ${table} where ${condition} limit $2))`;
}

function deleteSome(table: string, condition: string): string {
  return `delete from ${table} where ${someOf(table, condition)} returning 1`;
}

// What retention left of an event's deliveries can only be found through the event, so it goes first.
const DELETE_EVENTS = `
  with events as (
    select id from event where ${OF_TENANT} limit $2
  ), marks as (
    ${deleteSome('removed_delivery', 'event_id = any(array(table events))')}
  ), gone as (
    delete from event where id = any(array(table events)) and (select count(*) from marks) < $2 returning 1
  )
  table marks union all table gone`;

// The scope '' holds the sum of all tenants' counts, so this tenant's are subtracted from it.
const DELETE_STATS = `
  with gone as (
    delete from stat where ${someOf('stat', OF_TENANT)} returning *
  ), subtracted as (
    insert into stat
    select at, is_hourly, '', null, array(select -count from unnest(counts) with ordinality c(count, n) order by n)
    from gone where scope = 't' || tenant_id order by at
    on conflict (scope, at, is_hourly) do update set counts = array(
      select kept + added from unnest(stat.counts, excluded.counts) with ordinality c(kept, added, n) order by n)
  )
  select 1 from gone`;

/** The idempotency key of the operator's copy of an operational event, by which erasing finds it. */
export function keyOfOperatorCopy(webhookIdOrTenantHex: string, sourceId: string): string {
  return `${webhookIdOrTenantHex}/${sourceId}`;
}

const COPY_KEY_PREFIXES = `${WEBHOOKS} union all select encode(convert_to($1, 'UTF8'), 'hex')`;

const DELETE_DEFERRED_COPIES = deleteSome(
  'deferred_event',
  `tenant_id = '${OPERATOR_TENANT}' and split_part(idempotency_key, '/', 1) = any(array(${COPY_KEY_PREFIXES}))`,
);

// The operator's copies that were published are blanked and not deleted, since its webhooks go on sending and logging.
// '0' follows '/'.
const BLANK_OPERATOR_COPIES = `
  update event set payload = '{"erased":true}', idempotency_key = null, ordering_key = null
  where id = any(array(
    select copy.id from (${COPY_KEY_PREFIXES}) w, lateral (
      select id, tenant_id from event where idempotency_key > w.id || '/' and idempotency_key < w.id || '0' offset 0
    ) copy
    where copy.tenant_id = '${OPERATOR_TENANT}' limit $2))
  returning 1`;

/**
 * Each returns a row for each that it removed. A table comes after those from which a job makes its rows, so whatever
 * a job is in the middle of is waited for, and then removed by a later step.
 */
export const ERASING_STEPS = [
  deleteSome('deferred_event', OF_TENANT),
  deleteSome('due', OF_WEBHOOKS),
  deleteSome('final_failure', OF_TENANT),
  deleteSome('halt_tally', OF_WEBHOOKS),
  deleteSome('notice', OF_TENANT),
  DELETE_DEFERRED_COPIES,
  BLANK_OPERATOR_COPIES,
  deleteSome('attempt', OF_TENANT),
  deleteSome('batch', OF_WEBHOOKS),
  deleteSome('delivery', OF_TENANT),
  DELETE_EVENTS,
  deleteSome('event_alias', OF_TENANT),
  deleteSome('refused_event', OF_TENANT),
  DELETE_STATS,
  deleteSome('audit_entry', OF_TENANT),
];

export const DELETE_WEBHOOKS = deleteSome('webhook', OF_TENANT);

/** Runs one of the statements above. Returns how many rows it removed. */
export async function eraseRows(session: Session, step: string, tenantId: string, limit: number): Promise<number> {
  return (await session.query(step, [tenantId, limit])).length;
}

/** Comes before a lock on the tenant, and goes by id, as with every other writer. */
export async function lockWebhooksOf(session: Session, tenantId: string): Promise<void> {
  await session.query(`select count(*) from (${WEBHOOKS} order by id for no key update) locked`, [tenantId]);
}

/** Marks the tenant, and stops its keys, its webhooks and its emails. */
export async function beginErasing(session: Session, tenantId: string, now: Date): Promise<void> {
  await session.query('update tenant set erasing_since = $2 where id = $1', [tenantId, now]);
  await session.query('update webhook set deleted_at = $2 where tenant_id = $1 and deleted_at is null', [
    tenantId,
    now,
  ]);
  await session.query('delete from api_key where tenant_id = $1', [tenantId]);
  await session.query(`delete from mail where tenant_id = $1 and status = 'WAITING'`, [tenantId]);
}

/** Tenants that are being erased, and for which no process has a request in flight or a result to record. */
export async function findErasable(session: Session, limit: number): Promise<string[]> {
  const rows = await session.query<{ id: string }>(
    `select id from tenant t
     where erasing_since is not null
       and not exists (select from lane join webhook w on w.id = webhook_id where w.tenant_id = t.id)
     order by erasing_since limit $1`,
    [limit],
  );
  return rows.map(({ id }) => id);
}

/** False if another process has finished the erasure, so that the id may belong to a new tenant by now. */
export async function lockErasing(session: Session, tenantId: string, mode: 'key share' | 'update'): Promise<boolean> {
  const sql = `select from tenant where id = $1 and erasing_since is not null for ${mode}`;
  return (await session.query(sql, [tenantId])).length > 0;
}

export async function deleteTenant(session: Session, tenantId: string): Promise<void> {
  await session.query(
    `with gone as (delete from tenant where id = $1 returning id)
     insert into erased_tenant table gone on conflict do nothing`,
    [tenantId],
  );
}

export async function findErased(session: Session): Promise<string[]> {
  return (await session.query<{ id: string }>('select id from erased_tenant')).map(({ id }) => id);
}

/** An event that was stored as its tenant vanished becomes the first of a new tenant, as one a moment later would. */
export async function forgetErased(session: Session, tenantIds: string[]): Promise<void> {
  await session.query(
    `with forgotten as (delete from erased_tenant where id = any($1) returning id)
     insert into tenant (id) select id from forgotten f where (select true from event where tenant_id = f.id limit 1)
     on conflict do nothing`,
    [tenantIds],
  );
}

/**
 * Waits until the transactions that are writing events or deliveries now have ended, and blocks none of them.
 * Publishing takes no lock on a tenant, so this is how to know that none still goes by an earlier view of it.
 * False if that takes longer than `forMs`.
 */
export function outwaitWriters(session: Session, forMs: number): Promise<boolean> {
  return outwaitEventWriters(session, forMs, ['event', 'delivery']);
}
