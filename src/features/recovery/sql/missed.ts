import { isOperational, OPERATIONAL_PREFIX, patternToLike } from '../../../base/event-types.ts';
import { idBoundary, timeOfId } from '../../../base/ids.ts';
import type { Session } from '../../../db/database.ts';
import { isWithheldSql, typesWithheldFrom } from '../../../db/grants.ts';
import type { Webhook } from '../../../entities/webhook.ts';

/** An outbox event takes its id from another database's clock, so its deliveries may seem this much older than it. */
const CLOCK_SKEW_MS = 600_000;

/** Events after `afterId` and before `endId`. */
export interface EventRange {
  afterId: string;
  endId: string;
}

/** What has become of one event, over all its deliveries to one webhook. */
export interface EventOutcome {
  id: string;
  type: string;
  orderingKey: string | null;
  channels: string[];
  /** When it first arrived. The epoch if retention has removed the delivery. */
  deliveredAt: Date | null;
  waitingId: string | null;
  failedId: string | null;
  wasQueued: boolean;
  /** Its type is restricted, and not granted to the tenant. */
  isWithheld: boolean;
}

const selectOutcomes = (events: string): string => `
  select e.id, e.type, e.ordering_key as "orderingKey", e.channels, d."waitingId", d."failedId",
    case when r.was_delivered then 'epoch' else d.delivered_at end as "deliveredAt",
    d.count > 0 or r.was_delivered is not null as "wasQueued", ${isWithheldSql('e.type', 'e.tenant_id')} as "isWithheld"
  from (select id, tenant_id, type, ordering_key, channels from event where ${events}) e,
    lateral (
      select count(*), min(delivered_at) as delivered_at,
        min(id) filter (where delivered_at is null and failed_at is null) as "waitingId",
        max(id) filter (where failed_at is not null) as "failedId"
      from (select id, webhook_id, delivered_at, failed_at from delivery where event_id = e.id offset 0) of_event
      where webhook_id = $1
    ) d,
    lateral (select bool_or(was_delivered) as was_delivered from removed_delivery where event_id = e.id and webhook_id = $1) r
  order by e.id`;

/** The first events of the webhook's tenant in the range, whatever their type. */
export function readEventOutcomes(
  session: Session,
  webhook: Webhook,
  range: EventRange,
  limit: number,
): Promise<EventOutcome[]> {
  const sql = selectOutcomes('tenant_id = $2 and id > $3 and id < $4 order by id limit $5');
  return session.query(sql, [webhook.id, webhook.tenantId, range.afterId, range.endId, limit]);
}

export function readEventOutcomesById(session: Session, webhook: Webhook, eventIds: string[]): Promise<EventOutcome[]> {
  return session.query(selectOutcomes('id = any($2)'), [webhook.id, eventIds]);
}

/** Null if there is no such record, and otherwise whether the delivery that retention removed had arrived. */
export async function wasRemovedDelivered(
  session: Session,
  webhookId: string,
  eventId: string,
): Promise<boolean | null> {
  const [row] = await session.query<{ was: boolean }>(
    'select was_delivered as was from removed_delivery where event_id = $1 and webhook_id = $2',
    [eventId, webhookId],
  );
  return row?.was ?? null;
}

/** The tenant's grants, the webhook's patterns, and its channels by the rule of `isInChannels`. */
const SUBSCRIBED = `type not in ${typesWithheldFrom('$2')} and (
  type like any($7) and not starts_with(type, '${OPERATIONAL_PREFIX}') and (cardinality($10::text[]) = 0 or channels && $10)
  or type like any($8))`;

function queuedEvents(condition: string, wasDelivered: boolean): string {
  const ofRange = `webhook_id = $1 and event_id > $3 and event_id < $4 and ${condition}`;
  return `
    select event_id from delivery where ${ofRange} and id > $6 and delivered_at is ${wasDelivered ? 'not null' : 'null'}
    union all
    select event_id from removed_delivery where ${ofRange} and was_delivered = ${wasDelivered}`;
}

// Nothing is joined, so no plan is slow, however wrong the statistics are.
const COUNT_MISSED = `
  with missed as materialized (
    select id from event where tenant_id = $2 and id > $3 and id >= $5 and id < $4 and ${SUBSCRIBED}
    union all
    select event_id from (${queuedEvents('event_id < $5', false)}) earlier
    where (select ${SUBSCRIBED} from event where id = event_id)
    except
    (${queuedEvents('true', true)})
  )
  select (select count(*) from missed), array(select id from missed order by hashtext(id) limit $9) as "sampleIds"`;

/**
 * How many events of the webhook's types and channels it has not received, with an even sample of them. One before `owedFromId`
 * counts only if it was once queued.
 */
export async function countMissed(
  session: Session,
  webhook: Webhook,
  { afterId, endId, owedFromId, sampleSize }: EventRange & { owedFromId: string; sampleSize: number },
): Promise<{ count: number; sampleIds: string[] }> {
  const patterns = webhook.subscribedEvents;
  const [row] = await session.query<{ count: number; sampleIds: string[] }>(COUNT_MISSED, [
    webhook.id,
    webhook.tenantId,
    afterId,
    endId,
    owedFromId,
    idBoundary('dlv', timeOfId(afterId).getTime() - CLOCK_SKEW_MS),
    patterns.map(patternToLike),
    patterns.filter(isOperational).map(patternToLike),
    sampleSize,
    webhook.channels,
  ]);
  return row!;
}
