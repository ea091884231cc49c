import {
  batched,
  finderOf,
  inOrderOf,
  keepGranted,
  keepVisible,
  list,
  payloadIn,
  tenantFor,
  type Listing,
  type ListRequest,
  type RequestContext,
} from '../../api/index.ts';
import { Refusal } from '../../base/errors.ts';
import { checkEventType } from '../../base/event-types.ts';
import type { Page } from '../../base/pages.ts';
import { Conditions, type TimeRange } from '../../db/conditions.ts';
import { findWithheld } from '../../db/grants.ts';
import { Event } from '../../entities/event.ts';
import type { EventInput, Published } from '../../queue/index.ts';
import { findAliases } from '../outbox/index.ts';
import type { EventContext } from './deps.ts';
import { readEventsWithoutPayload } from './sql/events.ts';

const EVENTS_AT_ONCE = 500;

export interface NewEvent extends Omit<EventInput, 'tenantId'> {
  tenantId?: string | null;
}

export interface EventFilter extends TimeRange {
  tenantId?: string | null;
  type?: string | null;
  idempotencyKey?: string | null;
  messageId?: string | null;
  channel?: string | null;
}

const listing: Listing<Event, EventFilter> = {
  entity: Event,
  eventType: 'type',
  narrow(where, filter) {
    where
      .idIs('tenant_id', filter.tenantId)
      .given('type = ?', filter.type && checkEventType('filter.type', filter.type))
      .given('idempotency_key = ?', filter.idempotencyKey)
      .idIs('message_id', filter.messageId)
      .given('? = any(channels)', filter.channel?.trim())
      .madeWithin('evt', filter);
  },
};

export const findEvent = finderOf(Event, 'type');

const findAlias = batched(async ({ deps }, ids: readonly string[]) => inOrderOf(ids, await findAliases(deps.db, ids)));

/** Also knows the id that the outbox gave for a duplicate, which leads to the first event with its key or message id. */
export async function lookUpEvent(context: RequestContext, id: string): Promise<Event | null> {
  const event = await findEvent(context, id);
  const alias = event ? null : await findAlias(context, id.trim());
  return alias ? findEvent(context, alias.eventId) : event;
}

export function listEvents(context: RequestContext, request: ListRequest<EventFilter>): Promise<Page<Event>> {
  return list(context, listing, request);
}

/** The events that `listEvents` gives now, oldest first and a few hundred at a time. Later ones are left out. */
export async function* eventsOldestFirst(context: RequestContext, filter: EventFilter): AsyncGenerator<Event[]> {
  const [newest] = (await listEvents(context, { filter, first: 1 })).nodes;
  for (let afterId = ''; newest && afterId < newest.id;) {
    const where = new Conditions().given('id > ?', afterId).given('id <= ?', newest.id);
    keepVisible(where, context.caller);
    keepGranted(where, context.caller, 'type');
    listing.narrow(where, filter, context);
    const rows = await readEventsWithoutPayload(context.deps.db, where, 'id', EVENTS_AT_ONCE);
    yield rows;
    afterId = (rows.at(-1) ?? newest).id;
  }
}

export const payloadOf = payloadIn('event');

function toEventInput({ caller }: RequestContext, input: NewEvent, field?: string): EventInput {
  return { ...input, tenantId: tenantFor(caller, input.tenantId, field) };
}

/**
 * A tenant's own key could never see such an event again. This comes before the check of the payload, whose refusal
 * would describe the type's schema. Only a restricted type costs a query.
 */
async function refuseWithheld({ deps, caller }: EventContext, inputs: NewEvent[]): Promise<void> {
  if (caller.tenantId === null) return;
  const types = inputs.map(({ type }) => type.trim());
  const restricted = types.filter((type) => deps.schemas.isRestricted(type));
  if (restricted.length === 0) return;
  const withheld = await findWithheld(deps.db, caller.tenantId, restricted);
  const index = types.findIndex((type) => withheld.has(type));
  if (index < 0) return;
  const field = inputs.length > 1 ? `inputs[${index}].type` : 'type';
  throw new Refusal('FORBIDDEN', `${field}: this key may not publish "${types[index]}". Use another type.`);
}

export async function publish(context: EventContext, input: NewEvent): Promise<Published> {
  await refuseWithheld(context, [input]);
  return (await context.deps.intake.publish([toEventInput(context, input)]))[0]!;
}

export async function publishBatch(context: EventContext, inputs: NewEvent[]): Promise<Published[]> {
  if (inputs.length === 0) return [];
  await refuseWithheld(context, inputs);
  return context.deps.intake.publish(
    inputs.map((input, index) => toEventInput(context, input, `inputs[${index}].tenantId`)),
  );
}
