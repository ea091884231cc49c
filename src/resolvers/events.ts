import { Args, Ctx, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { DeliveryConnection, DeliveryFilter } from '../schema/delivery.ts';
import { EventConnection, EventFilter, EventType, PublishInput, PublishResult } from '../schema/event.ts';
import { IdOf, MayTake, Takes } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Call } from '../services/call.ts';
import { deliveriesOfEvent, type Delivery } from '../services/deliveries.ts';
import {
  listEvents,
  lookUpEvent,
  payloadOf,
  publish,
  publishBatch,
  type Event,
  type Published,
} from '../services/events.ts';
import { shownPayload } from '../services/masking.ts';
import { Changes, Finds, Gives, Reads } from './operations.ts';

@Resolver(() => EventType)
export class EventResolver {
  @Changes('EVENTS_PUBLISH', () => PublishResult, 'Answers once the event and its deliveries are durably committed.')
  publish(
    @Ctx() call: Call,
    @Takes('input', () => PublishInput, 'The event.') input: PublishInput,
  ): Promise<Published> {
    return publish(call, input);
  }

  @Changes('EVENTS_PUBLISH', () => [PublishResult], 'Up to 1,000 events, all or none. Results keep their order.')
  publishBatch(
    @Ctx() call: Call,
    @Takes('inputs', () => [PublishInput], 'The events.') inputs: PublishInput[],
  ): Promise<Published[]> {
    return publishBatch(call, inputs);
  }

  @Finds('WEBHOOKS_READ', () => EventType, 'One event, by its id or by one that `hookwright.publish` returned for it.')
  event(@Ctx() call: Call, @IdOf('event') id: string): Promise<Event | null> {
    return lookUpEvent(call, id);
  }

  @Reads('WEBHOOKS_READ', () => EventConnection, 'Events, newest first.')
  events(
    @Ctx() call: Call,
    @MayTake('filter', () => EventFilter, 'Narrows the list.') filter: EventFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Event>> {
    return listEvents(call, { ...page, filter });
  }

  @Gives(() => JSONText, 'Byte for byte as it was published.')
  async payload(@Ctx() call: Call, @Root() event: Event): Promise<string> {
    return shownPayload(call, event.type, await payloadOf(call, event));
  }

  @Gives(() => DeliveryConnection, 'Its deliveries, newest first.', 'WEBHOOKS_READ')
  deliveries(
    @Ctx() call: Call,
    @Root() { id }: Event,
    @MayTake('filter', () => DeliveryFilter, 'Narrows the list.') filter: DeliveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Delivery>> {
    return deliveriesOfEvent(call, id, { ...page, filter });
  }
}
