import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { BodyFormat } from '../../entities/webhook.ts';
import { IS_BEHIND } from './order.ts';

/** Larger payloads are fetched when their request starts, so that rows waiting in memory stay small. */
const INLINE_PAYLOAD_BYTES = 16_384;

/** A row of the table `due`: an unfinished delivery, with what it takes to send it. */
export interface QueuedDelivery {
  seq: number;
  deliveryId: string;
  eventId: string;
  messageId: string | null;
  eventType: string;
  /** The event's own, which a broker partitions by. */
  orderingKey: string | null;
  cycle: number;
  attemptCount: number;
  lastFailedAt: Date | null;
  /** Null unless the webhook is ordered. */
  key: string | null;
  /** Fixed by the first attempt of the cycle, so that every attempt sends the same body. */
  format: BodyFormat | null;
  /** Fixed like `format`. It means nothing while `attemptCount` is 0. */
  templateId: string | null;
  batchId: string | null;
  payloadBytes: number;
  payload: string | null;
  /** The event's. Read only while tracing is on. */
  traceparent?: string | null;
}

/** `withPayloads` is a condition in SQL. */
export const dueColumns = (isTraced: boolean, withPayloads = 'true'): string => `${isTraced ? 'e.traceparent,' : ''}
  d.seq, d.delivery_id as "deliveryId", d.event_id as "eventId", e.type as "eventType", d.cycle,
  d.attempt_count as "attemptCount", d.last_failed_at as "lastFailedAt", d.key, d.format, d.batch_id as "batchId",
  d.template_id as "templateId", e.message_id as "messageId", e.ordering_key as "orderingKey",
  octet_length(e.payload) as "payloadBytes",
  case when ${withPayloads} and octet_length(e.payload) <= ${INLINE_PAYLOAD_BYTES} then e.payload end as payload`;

export const EVENT_OF_DUE =
  'lateral (select type, message_id, ordering_key, traceparent, payload from event where id = d.event_id limit 1) e';

export interface ReadyRange {
  webhookId: string;
  after: number;
  upTo: number;
  size: number;
  withPayloads: boolean;
}

export interface ReadyDelivery extends QueuedDelivery {
  /** The index of the range that it was read for. */
  range: number;
  /** An earlier delivery with the same ordering key is unfinished. */
  isBehind: boolean | null;
}

const ranges = new Rowset<ReadyRange & { range: number }>({
  range: 'integer',
  webhookId: 'text',
  after: 'bigint',
  upTo: 'bigint',
  size: 'integer',
  withPayloads: 'boolean',
});

const readReadyStatement = (isTraced: boolean): { name: string; text: string } => ({
  name: isTraced ? 'read-ready-traced' : 'read-ready',
  text: `
    select r.range, ${dueColumns(isTraced, 'r.with_payloads')},
      case when d.key is not null then ${IS_BEHIND} end as "isBehind"
    from ${ranges.as('r')}, lateral (
      select * from due
      where webhook_id = r.webhook_id and at is null and seq > r.after and seq <= r.up_to
        and seq not in (select unnest($${ranges.next}::bigint[]))
      order by seq limit r.size
    ) d, ${EVENT_OF_DUE}`,
});

export const READ_READY = readReadyStatement(false);
const READ_READY_TRACED = readReadyStatement(true);

/** Reads the first rows of each range, leaving out those with a `seq` in `held`. It locks and writes nothing. */
export function readReady(
  session: Session,
  wanted: ReadyRange[],
  held: number[],
  isTraced = false,
): Promise<ReadyDelivery[]> {
  return session.query(isTraced ? READ_READY_TRACED : READ_READY, [
    ...ranges.values(wanted.map((range, i) => ({ ...range, range: i }))),
    held,
  ]);
}

export const READ_PAYLOADS = {
  name: 'read-payloads',
  text: 'select id, message_id as "messageId", payload from event where id = any($1)',
};

export function readPayloads(
  session: Session,
  eventIds: readonly string[],
): Promise<{ id: string; messageId: string | null; payload: string }[]> {
  return session.query(READ_PAYLOADS, [eventIds]);
}
