import { distinct } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';

export interface OrderingKey {
  webhookId: string;
  key: string;
}

const keys = new Rowset<OrderingKey>({ webhookId: 'text', key: 'text' });

// To park a row of `due` is to set its time to infinity, so that no sender reads it until it is made ready again.
// Without this lock, one transaction could park a row while another removes the row before it, and neither would see
// both.
const LOCK_ORDER = {
  name: 'lock-order',
  text: `select pg_advisory_xact_lock(hashtext('hookwright.order'), hashtext(id)) from unnest($1::text[]) as id`,
};

/** Whether a recovery has yet to queue earlier events with the key of the row `d` of `due`, or to find out if there are any. */
const AWAITS_RECOVERY = `coalesce(
  (select true from recovering_key k where webhook_id = d.webhook_id and key = d.key
     and (select after_id from recovery where webhook_id = k.webhook_id and id = k.recovery_id) < d.event_id limit 1),
  (select true from recovery where webhook_id = d.webhook_id and stage = 'SCANNING' limit 1),
  false)`;

const HAS_EARLIER_EVENT = `(${AWAITS_RECOVERY} or d.position > (
  select position from due where key = d.key and webhook_id = d.webhook_id order by position limit 1))`;

/**
 * Whether the row `d` of `due`, which has a key, must wait for an earlier event: a queued one, or one to be recovered.
 * A batch waits if any of its members must, which happens when a recovery queues an event that is older than they are.
 */
export const IS_BEHIND = `case when d.batch_id is null then ${HAS_EARLIER_EVENT} else (
  select true from (select unnest(delivery_ids) as id from batch where id = d.batch_id) member,
    lateral (select * from due where delivery_id = member.id limit 1) d
  where d.key is not null and ${HAS_EARLIER_EVENT} limit 1) is not null end`;

export const PARK = {
  name: 'park',
  text: `update due set at = 'infinity' where delivery_id = any($1) and seq = any($2)`,
};

export const READY_HEADS = {
  name: 'ready-heads',
  text: `
    update due d set at = null, seq = nextval('due_seq')
    where at = 'infinity' and delivery_id = any(array(
      select (
        select coalesce((select delivery_ids[1] from batch where id = batch_id), delivery_id)
        from due where key = k.key and webhook_id = k.webhook_id order by position limit 1)
      from ${keys.as('k')}
    )) and not ${IS_BEHIND}`,
};

export async function lockOrder(session: Session, webhookIds: string[]): Promise<void> {
  await session.query(LOCK_ORDER, [distinct(webhookIds).sort()]);
}

/** Parks the rows that are behind an earlier one, then makes sure that the first row of each key, or its batch, is not parked. */
export async function settleOrder(
  session: Session,
  touched: OrderingKey[],
  behind: { deliveryId: string; seq: number }[] = [],
): Promise<void> {
  if (touched.length === 0) return;
  const webhookIds = touched.map(({ webhookId }) => webhookId);
  await lockOrder(session, webhookIds);
  if (behind.length > 0) await session.query(PARK, [behind.map((due) => due.deliveryId), behind.map((due) => due.seq)]);
  await session.query(READY_HEADS, keys.values(touched));
}
