import type { Page, PageRequest } from '../base/pages.ts';
import { requestBodiesOf, requestHeadersOf } from '../delivery/index.ts';
import { Attempt } from '../entities/attempt.ts';
import { reserve } from './answer-size.ts';
import { batched } from './batching.ts';
import type { Call } from './call.ts';
import type { TimeRange } from './conditions.ts';
import { checkStatusCode } from './deliveries.ts';
import { list, listWithin, type Listing, type ListRequest } from './listing.ts';
import { shownAttempts, shownPayload } from './masking.ts';

export type { Attempt };

export interface AttemptFilter extends TimeRange {
  tenantId?: string | null;
  webhookId?: string | null;
  isSuccessful?: boolean | null;
  responseStatus?: number | null;
}

const WITHIN_DELIVERY = ['cycle', 'number', 'is_halt'];

const listing: Listing<Attempt, AttemptFilter> = {
  entity: Attempt,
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

async function shownPage(call: Call, page: Page<Attempt>): Promise<Page<Attempt>> {
  return { ...page, nodes: await shownAttempts(call, page.nodes) };
}

export async function listAttempts(call: Call, request: ListRequest<AttemptFilter>): Promise<Page<Attempt>> {
  return shownPage(call, await list(call, listing, request));
}

export async function attemptsOfDelivery(call: Call, deliveryId: string, request: PageRequest): Promise<Page<Attempt>> {
  return shownPage(call, await listOfDelivery(call, deliveryId, request));
}

export async function lastAttemptOf(call: Call, deliveryId: string): Promise<Attempt | null> {
  return (await attemptsOfDelivery(call, deliveryId, { first: 1 })).nodes[0] ?? null;
}

export const sentHeaders = batched(({ core }, attempts: readonly Attempt[]) => requestHeadersOf(core, attempts));
export const sentBody = batched((call, attempts: readonly Attempt[]) =>
  requestBodiesOf(call.core, attempts, {
    reserve: (bytes) => reserve(call, bytes),
    show: (type, payload) => shownPayload(call, type, payload),
  }),
);
