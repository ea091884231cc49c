import { checkEventType } from '../base/event-types.ts';
import type { Page } from '../base/pages.ts';
import { discardRefused, requeueRefused } from '../db/outbox/refused.ts';
import { RefusedEvent } from '../entities/refused-event.ts';
import { payloadIn } from './answer-size.ts';
import { audit } from './audit.ts';
import { finderOf } from './batching.ts';
import { found, type Call } from './call.ts';
import { Conditions, type TimeRange } from './conditions.ts';
import { list, type Listing, type ListRequest } from './listing.ts';

export type { RefusedEvent };

export interface RefusedEventFilter extends TimeRange {
  tenantId?: string | null;
  type?: string | null;
}

const ACTIONS = { requeue: requeueRefused, discard: discardRefused };
type Action = keyof typeof ACTIONS;

const listing: Listing<RefusedEvent, RefusedEventFilter> = {
  entity: RefusedEvent,
  narrow(where, filter) {
    where
      .idIs('tenant_id', filter.tenantId)
      .given('type = ?', filter.type && checkEventType('filter.type', filter.type))
      .madeWithin('evt', filter);
  },
};

export const findRefusedEvent = finderOf(RefusedEvent);

export function listRefusedEvents(call: Call, request: ListRequest<RefusedEventFilter>): Promise<Page<RefusedEvent>> {
  return list(call, listing, request);
}

export const refusedPayloadOf = payloadIn('refused_event');

/** Takes one event off the list, and returns it as it was. */
export async function settleRefusedEvent(call: Call, action: Action, id: string): Promise<RefusedEvent> {
  const event = found(await findRefusedEvent(call, id), 'refused event');
  event.payload = await refusedPayloadOf(call, event);
  return call.core.db.transaction(async (session) => {
    const count = await ACTIONS[action](session, new Conditions().idIs('id', event.id));
    await audit(call, session, `${action}RefusedEvent`, event);
    return found(count > 0 ? event : null, 'refused event');
  });
}

/** Takes all that match off the list, and counts them. */
export function settleRefusedEvents(call: Call, action: Action, filter: RefusedEventFilter): Promise<number> {
  const where = new Conditions();
  listing.narrow(where, filter, call);
  return call.core.db.transaction(async (session) => {
    const count = await ACTIONS[action](session, where);
    await audit(call, session, `${action}RefusedEvents`, { tenantId: filter.tenantId?.trim() }, { filter, count });
    return count;
  });
}
