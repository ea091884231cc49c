import type { Session } from '../../../db/database.ts';
import type { AttemptFields } from '../../../entities/attempt.ts';
import type { Delivery } from '../../../entities/delivery.ts';

export type DeliveryEvent = Pick<Delivery, 'id' | 'eventId' | 'eventType'>;

export function readAttemptsOf(session: Session, deliveryIds: string[]): Promise<AttemptFields[]> {
  return session.query(
    `select delivery_id as "deliveryId", cycle, number, is_halt as "isHalt", tenant_id as "tenantId",
       webhook_id as "webhookId", batch_id as "batchId", url, format, template_id as "templateId",
       request_headers::json as "requestHeaders",
       response_status as "responseStatus", response_headers::json as "responseHeaders",
       response_body as "responseBody", error_code as "errorCode", error, latency_ms as "latencyMs",
       policy_name as "policyName", policy_version as "policyVersion", rule, retry_at as "retryAt", reason,
       created_at as "createdAt"
     from attempt where delivery_id = any($1) order by delivery_id, cycle, number, is_halt`,
    [deliveryIds],
  );
}

export function readDeliveryEvents(session: Session, deliveryIds: string[]): Promise<DeliveryEvent[]> {
  return session.query('select id, event_id as "eventId", event_type as "eventType" from delivery where id = any($1)', [
    deliveryIds,
  ]);
}

/** About how many bytes each pair's payload and attempts have. No long value is unpacked to measure it. */
export async function measureBytes(
  session: Session,
  eventIds: string[],
  deliveryIds: string[] = [],
): Promise<number[]> {
  const [row] = await session.query<{ sizes: number[] }>(
    `select array(
       select (coalesce((select octet_length(payload) from event where id = item.event_id), 0) + (
         select coalesce(sum(1000 + octet_length(response_headers) + coalesce(octet_length(response_body), 0)), 0)
         from attempt where delivery_id = item.delivery_id
       ))::float8
       from unnest($1::text[], $2::text[]) with ordinality as item(event_id, delivery_id, place) order by place
     ) as sizes`,
    [eventIds, deliveryIds],
  );
  return row!.sizes;
}
