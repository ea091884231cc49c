import {
  batched,
  finderOf,
  found,
  list,
  listWithin,
  type Listing,
  type ListRequest,
  type RequestContext,
} from '../../api/index.ts';
import { badInput } from '../../base/errors.ts';
import { checkEventType } from '../../base/event-types.ts';
import type { Page } from '../../base/pages.ts';
import type { Conditions, TimeRange } from '../../db/conditions.ts';
import { Delivery, DELIVERY_STATUSES, type DeliveryStatus } from '../../entities/delivery.ts';
import { findWebhook } from '../webhooks/index.ts';
import type { DeliveryContext } from './deps.ts';
import { countDue } from './sql/unfinished.ts';
import { waitingFor } from './waiting.ts';

export interface DeliveryFilter extends TimeRange {
  tenantId?: string | null;
  webhookId?: string | null;
  eventId?: string | null;
  eventType?: string | null;
  idempotencyKey?: string | null;
  messageId?: string | null;
  status?: DeliveryStatus[] | null;
  responseStatus?: number | null;
}

const HAS_STATUS: Record<DeliveryStatus, string> = {
  PENDING: 'delivered_at is null and failed_at is null and attempt_count = 0',
  ATTEMPTING: 'delivered_at is null and failed_at is null and attempt_count > 0',
  DELIVERED: 'delivered_at is not null',
  FAILED: 'failed_at is not null and delivered_at is null',
};

/**
 * Deliveries in the order of another table's index. `offset 0` keeps Postgres from scanning the whole history instead,
 * and the columns taken from `lead` let conditions on them reach that index.
 */
function viaIndexOf(table: string, condition: string): string {
  return `
    select lead.delivery_id as id, lead.webhook_id, d.tenant_id, d.event_id, d.event_type, d.cycle, d.attempt_count,
      d.response_status, d.next_attempt_at, d.delivered_at, d.failed_at
    from ${table} lead, lateral (select * from delivery where id = lead.delivery_id offset 0) d
    where ${condition}`;
}

export function checkStatusCode(status: number | null | undefined): number | null {
  if (status == null || (status >= 0 && status <= 999)) return status ?? null;
  throw badInput('filter.responseStatus', `is ${status}. Give an HTTP status such as 500, or 0 for no response.`);
}

function addConditions(where: Conditions, filter: DeliveryFilter): void {
  where
    .idIs('tenant_id', filter.tenantId)
    .idIs('webhook_id', filter.webhookId)
    .idIs('event_id', filter.eventId)
    .given('event_type = ?', filter.eventType && checkEventType('filter.eventType', filter.eventType))
    .given('event_id = any(array(select id from event where idempotency_key = ?))', filter.idempotencyKey)
    .given('event_id = any(array(select id from event where message_id = ?))', filter.messageId?.trim())
    .given('response_status = ?', checkStatusCode(filter.responseStatus))
    .madeWithin('dlv', filter);
  if (filter.status?.length) where.always(`(${filter.status.map((status) => HAS_STATUS[status]).join(' or ')})`);
}

/** The delivery table has no index on what a success changes, so the rarer states are found through other tables. */
function sourcesFor(where: Conditions, filter: DeliveryFilter, { caller }: RequestContext): string[] | undefined {
  if (filter.eventId != null || filter.idempotencyKey != null || filter.messageId != null) return undefined;
  const { responseStatus } = filter;
  const statuses = DELIVERY_STATUSES.filter((status) => filter.status?.includes(status));
  const isUnfinished = (status: DeliveryStatus): boolean => status === 'PENDING' || status === 'ATTEMPTING';

  if (statuses.length > 0 && !statuses.includes('DELIVERED')) {
    const tenantId = caller.tenantId ?? filter.tenantId?.trim();
    const ofTenant = (): string =>
      tenantId ? `lead.webhook_id in (select id from webhook where tenant_id = ${where.parameter(tenantId)})` : 'true';
    return statuses.map((status) =>
      isUnfinished(status)
        ? viaIndexOf('due', `lead.attempt_count ${status === 'PENDING' ? '=' : '>'} 0 and ${ofTenant()}`)
        : `select * from delivery where ${HAS_STATUS.FAILED}`,
    );
  }
  if (responseStatus == null || responseStatus === 200) return undefined;
  const isLast = 'lead.cycle = d.cycle and lead.number = d.attempt_count and not lead.is_halt';
  return [viaIndexOf('attempt', `lead.response_status = ${where.parameter(responseStatus)} and ${isLast}`)];
}

const listing: Listing<Delivery, DeliveryFilter> = {
  entity: Delivery,
  eventType: 'event_type',
  narrow(where, filter, context) {
    addConditions(where, filter);
    return sourcesFor(where, filter, context);
  },
};

export const findDelivery = finderOf(Delivery, 'eventType');

export function listDeliveries(context: RequestContext, request: ListRequest<DeliveryFilter>): Promise<Page<Delivery>> {
  return list(context, listing, request);
}

export async function countUnfinished(context: RequestContext, webhookId: string): Promise<number> {
  return countDue(context.deps.db, found(await findWebhook(context, webhookId), 'webhook').id);
}

export const deliveriesOfWebhook = listWithin('webhook_id', listing);
export const deliveriesOfEvent = listWithin('event_id', { ...listing, narrow: addConditions });

export const whyWaiting = batched(({ deps }: DeliveryContext, deliveries: readonly Delivery[]) =>
  waitingFor(deps, deliveries),
);
