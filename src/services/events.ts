import { checkEventType } from '../base/event-types.ts';
import type { Page } from '../base/pages.ts';
import { findAliases } from '../db/outbox/imports.ts';
import type { EventInput, Published } from '../delivery/index.ts';
import { Event } from '../entities/event.ts';
import { payloadIn } from './answer-size.ts';
import { batched, finderOf, inOrderOf } from './batching.ts';
import { keepVisible, tenantFor, type Call } from './call.ts';
import { Conditions, type TimeRange } from './conditions.ts';
import { list, type Listing, type ListRequest } from './listing.ts';

export type { Event, Published };

const EVENTS_AT_ONCE = 500;

export interface NewEvent {
  type: string;
  payload: string;
  tenantId?: string | null;
  idempotencyKey?: string | null;
  orderingKey?: string | null;
}

export interface EventFilter extends TimeRange {
  tenantId?: string | null;
  type?: string | null;
  idempotencyKey?: string | null;
}

const listing: Listing<Event, EventFilter> = {
  entity: Event,
  narrow(where, filter) {
    where
      .idIs('tenant_id', filter.tenantId)
      .given('type = ?', filter.type && checkEventType('filter.type', filter.type))
      .given('idempotency_key = ?', filter.idempotencyKey)
      .madeWithin('evt', filter);
  },
};

export const findEvent = finderOf(Event);

const findAlias = batched(async ({ core }, ids: readonly string[]) => inOrderOf(ids, await findAliases(core.db, ids)));

/** Also knows the id that the outbox gave for a duplicate, which leads to the first event with its idempotency key. */
export async function lookUpEvent(call: Call, id: string): Promise<Event | null> {
  const event = await findEvent(call, id);
  const alias = event ? null : await findAlias(call, id.trim());
  return alias ? findEvent(call, alias.eventId) : event;
}

export function listEvents(call: Call, request: ListRequest<EventFilter>): Promise<Page<Event>> {
  return list(call, listing, request);
}

/** The events that `listEvents` gives now, oldest first and a few hundred at a time. Later ones are left out. */
export async function* eventsOldestFirst(call: Call, filter: EventFilter): AsyncGenerator<Event[]> {
  const [newest] = (await listEvents(call, { filter, first: 1 })).nodes;
  for (let afterId = ''; newest && afterId < newest.id;) {
    const where = new Conditions().given('id > ?', afterId).given('id <= ?', newest.id);
    keepVisible(where, call.caller);
    listing.narrow(where, filter, call);
    const rows = await call.core.db.query<Event>(
      `select id, tenant_id as "tenantId", type, idempotency_key as "idempotencyKey", ordering_key as "orderingKey"
       from event where ${where.sql} order by id limit ${EVENTS_AT_ONCE}`,
      where.values,
    );
    yield rows.map((row) => Object.assign(new Event(), row));
    afterId = (rows.at(-1) ?? newest).id;
  }
}

export const payloadOf = payloadIn('event');

function settle({ caller }: Call, input: NewEvent, field?: string): EventInput {
  const { type, payload, idempotencyKey = null, orderingKey = null } = input;
  return { type, payload, idempotencyKey, orderingKey, tenantId: tenantFor(caller, input.tenantId, field) };
}

export async function publish(call: Call, input: NewEvent): Promise<Published> {
  return (await call.core.intake.publish([settle(call, input)]))[0]!;
}

export async function publishBatch(call: Call, inputs: NewEvent[]): Promise<Published[]> {
  if (inputs.length === 0) return [];
  return call.core.intake.publish(inputs.map((input, index) => settle(call, input, `inputs[${index}].tenantId`)));
}
