import type { Session } from '../../db/database.ts';
import { isWithheldSql } from '../../db/grants.ts';
import { Rowset } from '../../db/rowset.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { lockWithBatchMembers } from './batches.ts';
import { bringForward } from './schedule.ts';

type Queue = Pick<Webhook, 'id' | 'tenantId' | 'ordered'>;

/** Where rows join the queue: among the new events, or in the backlog, which `markBacklog` must have opened. */
export type Place = 'new' | 'backlog';

const SEQUENCES: Record<Place, string> = { new: 'due_seq', backlog: 'bulk_seq' };

/** The values of `seq`, `position` and `key`. */
function placing(place: Place): string {
  return `nextval('${SEQUENCES[place]}'), nextval('due_seq'),
    case when $2 then coalesce((select ordering_key from event where id = event_id), '') end`;
}

/** Held by whatever queues a webhook's deliveries again, so that each sees what the one before it did. */
export async function lockQueue(session: Session, webhookId: string): Promise<void> {
  await session.query('select from webhook where id = $1 for no key update', [webhookId]);
}

/**
 * Ends the wait of deliveries that are scheduled or set aside. They keep their `seq`, by which the sender knows one
 * whose request is still in flight.
 */
export async function makeReady(session: Session, deliveryIds: string[], now: Date): Promise<void> {
  const ids = await lockWithBatchMembers(session, deliveryIds);
  await session.query('update due set at = null where delivery_id = any($1) and isfinite(at)', [ids]);
  await bringForward(session, ids, now);
}

/**
 * Starts a new cycle for those of the webhook's deliveries that failed at `failedSince` or later, and whose type is not
 * withheld. Returns how many.
 */
export async function startCycles(
  session: Session,
  webhook: Queue,
  deliveryIds: string[],
  failedSince: Date,
  place: Place = 'new',
): Promise<number> {
  const queued = await session.query(
    // `is true` hides the condition from the indexes of failures, which would be read from end to end.
    `with failed as (
       select id, failed_at from delivery
       where id = any($3) and (webhook_id = $1 and failed_at >= $4) is true
         and not ${isWithheldSql('event_type', 'tenant_id')}
       for update
     ), restarted as (
       update delivery d set cycle = cycle + 1, attempt_count = 0, response_status = null, failed_at = null
       from failed where d.id = any($3) and d.id = failed.id
       returning d.id, event_id, cycle, failed.failed_at
     )
     insert into due (delivery_id, webhook_id, event_id, cycle, last_failed_at, seq, position, key)
     select id, $1, event_id, cycle, failed_at, ${placing(place)} from restarted order by id
     returning 1`,
    [webhook.id, webhook.ordered, deliveryIds, failedSince],
  );
  return queued.length;
}

const additions = new Rowset<{ id: string; eventId: string }>({ id: 'text', eventId: 'text' }, 4);

/** Queues new deliveries of stored events, which the lock keeps from retention. Returns how many events were there. */
export async function addDeliveries(
  session: Session,
  webhook: Queue,
  rows: { id: string; eventId: string }[],
  place: Place = 'new',
): Promise<number> {
  const queued = await session.query(
    `with added as (
       insert into delivery (id, tenant_id, webhook_id, event_id, event_type)
       select a.id, $3, $1, a.event_id, e.type
       from ${additions.as('a')}, lateral (select type from event where id = a.event_id for key share) e
       returning id, event_id
     )
     insert into due (delivery_id, webhook_id, event_id, seq, position, key)
     select id, $1, event_id, ${placing(place)} from added order by id
     returning 1`,
    [webhook.id, webhook.ordered, webhook.tenantId, ...additions.values(rows)],
  );
  return queued.length;
}
