import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { lockOrder } from './order.ts';
import { lockQueue } from './requeue.ts';

export type WebhookHealth = Pick<Webhook, 'id' | 'url' | 'health' | 'status' | 'revision'>;

const HEALTH_COLUMNS = 'id, url, health, status, revision';

/** Others' results share the recorder's transaction, so it gives up on any lock that takes longer. */
const LIMIT_LOCK_WAITS = `set_config('lock_timeout', '50ms', true)`;

export const LOCK_HEALTH = {
  name: 'lock-health',
  text: `
    select w.* from (select ${LIMIT_LOCK_WAITS} from worker where id = $1 for key share) as lease left join (
      select key, locked.*, case when key = any($4)
        then pg_try_advisory_xact_lock(hashtext('hookwright.order'), hashtext(key)) else true end as "hasOrder"
      from (
        select id as key from webhook
        where id = any($2) and (id = any($3) or id = any($4) or ordered
          or health->>'incident' is not null or health->>'isAwaitingSuccess' = 'true')
      ) wanted left join lateral (
        select ${HEALTH_COLUMNS} from webhook where id = key for no key update skip locked
      ) locked on true
    ) as w on true`,
};

export interface HealthLocks {
  webhooks: WebhookHealth[];
  /** The webhooks whose row or order another transaction has locked. */
  busy: Set<string>;
}

/**
 * Keeps the worker's lease from being taken until the commit, and locks the webhooks whose health the results can
 * change: the required ones, and those with an incident or awaiting a success. Ordered ones too, with their order
 * lock, or a halt could deadlock with the release of the next event.
 * It waits for none of them. Null when the lease is already gone.
 */
export async function lockHealth(
  session: Session,
  workerId: string,
  { ids, requiredIds, orderedIds }: Record<'ids' | 'requiredIds' | 'orderedIds', string[]>,
): Promise<HealthLocks | null> {
  type Row = WebhookHealth & { key: string | null; hasOrder: boolean };
  const rows = await session.query<Row>(LOCK_HEALTH, [workerId, ids, requiredIds, orderedIds]);
  if (rows.length === 0) return null;
  const locked: HealthLocks = { webhooks: [], busy: new Set() };
  for (const { key, hasOrder, ...webhook } of rows) {
    if (webhook.id && hasOrder) locked.webhooks.push(webhook);
    else if (key) locked.busy.add(key);
  }
  return locked;
}

/** Waits briefly for a webhook's locks. Only trying them could fail for ever while a job takes them again and again. */
export async function waitForWebhook(session: Session, webhookId: string): Promise<void> {
  await session.query(`select ${LIMIT_LOCK_WAITS}`);
  await lockQueue(session, webhookId);
  await lockOrder(session, [webhookId]);
}

/** A commit that notifies waits for a lock that all such commits share, and must not give up on that one. */
export async function endLockTimeout(session: Session): Promise<void> {
  await session.query('set local lock_timeout to default');
}

const healthRows = new Rowset<{ id: string; json: string }>({ id: 'text', json: 'text' });

export const SAVE_HEALTH = {
  name: 'save-health',
  text: `
    update webhook set health = h.json::jsonb from (select id as key, json from ${healthRows.as('h')}) h
    where id = any(${healthRows.array('id')}) and id = h.key
    returning ${HEALTH_COLUMNS}`,
};

export async function saveHealth(
  session: Session,
  webhooks: Pick<WebhookHealth, 'id' | 'health'>[],
): Promise<WebhookHealth[]> {
  if (webhooks.length === 0) return [];
  return session.query(
    SAVE_HEALTH,
    healthRows.values(webhooks.map(({ id, health }) => ({ id, json: JSON.stringify(health) }))),
  );
}

/**
 * Makes all that is ready for these webhooks a backlog, which is sent alternately with the events that come after it.
 */
export async function markBacklog(session: Session, webhookIds: string[]): Promise<void> {
  if (webhookIds.length === 0) return;
  await session.query(`update webhook set backlog_seq = nextval('due_seq') where id = any($1)`, [webhookIds]);
}

export async function disableByPolicy(session: Session, webhookId: string, reason: string, now: Date): Promise<void> {
  const sql = `update webhook set disabled_at = $2, disabled_by = 'POLICY', disabled_reason = $3 where id = $1`;
  await session.query(sql, [webhookId, now, reason]);
}
