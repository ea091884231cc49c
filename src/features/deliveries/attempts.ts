import {
  batched,
  grantedTo,
  list,
  listWithin,
  reserve,
  shownAttempts,
  shownPayload,
  type Listing,
  type ListRequest,
  type RequestContext,
} from '../../api/index.ts';
import type { Page, PageRequest } from '../../base/pages.ts';
import type { TimeRange } from '../../db/conditions.ts';
import { Attempt } from '../../entities/attempt.ts';
import { checkStatusCode } from './deliveries.ts';
import { requestBodiesOf, requestHeadersOf } from './logged-requests.ts';

export interface AttemptFilter extends TimeRange {
  tenantId?: string | null;
  webhookId?: string | null;
  isSuccessful?: boolean | null;
  responseStatus?: number | null;
}

const WITHIN_DELIVERY = ['cycle', 'number', 'is_halt'];

const listing: Listing<Attempt, AttemptFilter> = {
  entity: Attempt,
  eventType: '(select event_type from delivery where id = item.delivery_id)',
  order: ['created_at', 'delivery_id', ...WITHIN_DELIVERY],
  narrow(where, filter) {
    const status = checkStatusCode(filter.responseStatus);
    where
      .idIs('tenant_id', filter.tenantId)
      .idIs('webhook_id', filter.webhookId)
      .given('response_status = ?', status)
      .given('created_at >= ?', filter.since)
      .given('created_at < ?', filter.until);
    if (filter.isSuccessful) where.always('error_code is null');
    // A failing status implies this, but only saying it lets Postgres use the index of failures.
    const isFailingStatus = status !== null && (status < 200 || status > 299);
    if (filter.isSuccessful === false || isFailingStatus) where.always('error_code is not null');
  },
};

const listOfDelivery = listWithin('delivery_id', { entity: Attempt, order: WITHIN_DELIVERY, narrow: () => {} });

async function shownPage(context: RequestContext, page: Page<Attempt>): Promise<Page<Attempt>> {
  return { ...page, nodes: await shownAttempts(context, page.nodes) };
}

export async function listAttempts(
  context: RequestContext,
  request: ListRequest<AttemptFilter>,
): Promise<Page<Attempt>> {
  return shownPage(context, await list(context, listing, request));
}

export async function attemptsOfDelivery(
  context: RequestContext,
  deliveryId: string,
  request: PageRequest,
): Promise<Page<Attempt>> {
  return shownPage(context, await listOfDelivery(context, deliveryId, request));
}

export async function lastAttemptOf(context: RequestContext, deliveryId: string): Promise<Attempt | null> {
  return (await attemptsOfDelivery(context, deliveryId, { first: 1 })).nodes[0] ?? null;
}

export const sentHeaders = batched(({ deps }, attempts: readonly Attempt[]) => requestHeadersOf(deps, attempts));
export const sentBody = batched((context, attempts: readonly Attempt[]) =>
  requestBodiesOf(context.deps, attempts, {
    granted: grantedTo(context.caller, 'type'),
    reserve: (bytes) => reserve(context, bytes),
    show: (type, payload) => shownPayload(context, type, payload),
  }),
);
