import {
  finderOf,
  found,
  list,
  payloadIn,
  type Listing,
  type ListRequest,
  type RequestContext,
} from '../../api/index.ts';
import { checkEventType } from '../../base/event-types.ts';
import type { Page } from '../../base/pages.ts';
import { Conditions, type TimeRange } from '../../db/conditions.ts';
import { RefusedEvent } from '../../entities/refused-event.ts';
import { audit } from '../audit/index.ts';
import { countRefused, discardRefused, requeueRefused } from './sql/refused.ts';

export interface RefusedEventFilter extends TimeRange {
  tenantId?: string | null;
  type?: string | null;
  messageId?: string | null;
}

const ACTIONS = { requeue: requeueRefused, discard: discardRefused };
type Action = keyof typeof ACTIONS;

const listing: Listing<RefusedEvent, RefusedEventFilter> = {
  entity: RefusedEvent,
  narrow(where, filter) {
    where
      .idIs('tenant_id', filter.tenantId)
      .given('type = ?', filter.type && checkEventType('filter.type', filter.type))
      .idIs('message_id', filter.messageId)
      .madeWithin('evt', filter);
  },
};

export const findRefusedEvent = finderOf(RefusedEvent);

export function listRefusedEvents(
  context: RequestContext,
  request: ListRequest<RefusedEventFilter>,
): Promise<Page<RefusedEvent>> {
  return list(context, listing, request);
}

export function countRefusedEvents(context: RequestContext, filter: RefusedEventFilter): Promise<number> {
  const where = new Conditions();
  listing.narrow(where, filter, context);
  return countRefused(context.deps.db, where);
}

export const refusedPayloadOf = payloadIn('refused_event');

/** Requeues or discards one refused event, and returns it as it was. */
export async function settleRefusedEvent(context: RequestContext, action: Action, id: string): Promise<RefusedEvent> {
  const event = found(await findRefusedEvent(context, id), 'refused event');
  event.payload = await refusedPayloadOf(context, event);
  return context.deps.db.transaction(async (session) => {
    const count = await ACTIONS[action](session, new Conditions().idIs('id', event.id));
    await audit(context, session, `${action}RefusedEvent`, event);
    return found(count > 0 ? event : null, 'refused event');
  });
}

/** Requeues or discards all refused events that match, and counts them. */
export function settleRefusedEvents(
  context: RequestContext,
  action: Action,
  filter: RefusedEventFilter,
): Promise<number> {
  const where = new Conditions();
  listing.narrow(where, filter, context);
  return context.deps.db.transaction(async (session) => {
    const count = await ACTIONS[action](session, where);
    await audit(context, session, `${action}RefusedEvents`, { tenantId: filter.tenantId?.trim() }, { filter, count });
    return count;
  });
}
