import { Arg, Args, Authorized, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import { shownPayload } from '../api/index.ts';
import type { Page } from '../base/pages.ts';
import type { Delivery } from '../entities/delivery.ts';
import type { Event } from '../entities/event.ts';
import { deliveriesOfEvent } from '../features/deliveries/index.ts';
import { listEvents, lookUpEvent, payloadOf, publish, publishBatch } from '../features/events/index.ts';
import type { Published } from '../queue/index.ts';
import { DeliveryConnection, DeliveryFilter } from '../schema/deliveries.ts';
import { EventConnection, EventFilter, EventType, PublishInput, PublishResult } from '../schema/events.ts';
import { PageArgs } from '../schema/paging.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Context } from './context.ts';

function withTraceHeader({ traceparent }: Context, input: PublishInput): PublishInput {
  return traceparent ? { ...input, traceparent: input.traceparent ?? traceparent } : input;
}

@Resolver(() => EventType)
export class EventResolver {
  @Authorized('EVENTS_PUBLISH')
  @Mutation(() => PublishResult, {
    description: 'Answers once the event and its deliveries are durably committed. Needs EVENTS_PUBLISH.',
  })
  publish(
    @Ctx() context: Context,
    @Arg('input', () => PublishInput, { description: 'The event.' }) input: PublishInput,
  ): Promise<Published> {
    return publish(context, withTraceHeader(context, input));
  }

  @Authorized('EVENTS_PUBLISH')
  @Mutation(() => [PublishResult], {
    description: 'Up to 1,000 events, all or none. Results keep their order. Needs EVENTS_PUBLISH.',
  })
  publishBatch(
    @Ctx() context: Context,
    @Arg('inputs', () => [PublishInput], { description: 'The events.' }) inputs: PublishInput[],
  ): Promise<Published[]> {
    return publishBatch(
      context,
      inputs.map((input) => withTraceHeader(context, input)),
    );
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => EventType, {
    description: 'One event, by its id or by one that `hookwright.publish` returned for it. Needs WEBHOOKS_READ.',
    nullable: true,
  })
  event(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the event.' }) id: string,
  ): Promise<Event | null> {
    return lookUpEvent(context, id);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => EventConnection, { description: 'Events, newest first. Needs WEBHOOKS_READ.' })
  events(
    @Ctx() context: Context,
    @Arg('filter', () => EventFilter, { description: 'Narrows the list.', nullable: true }) filter: EventFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Event>> {
    return listEvents(context, { ...page, filter });
  }

  @FieldResolver(() => JSONText, { description: 'Byte for byte as it was published.' })
  async payload(@Ctx() context: Context, @Root() event: Event): Promise<string> {
    return shownPayload(context, event.type, await payloadOf(context, event));
  }

  @Authorized('WEBHOOKS_READ')
  @FieldResolver(() => DeliveryConnection, { description: 'Its deliveries, newest first. Needs WEBHOOKS_READ.' })
  deliveries(
    @Ctx() context: Context,
    @Root() { id }: Event,
    @Arg('filter', () => DeliveryFilter, { description: 'Narrows the list.', nullable: true })
    filter: DeliveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Delivery>> {
    return deliveriesOfEvent(context, id, { ...page, filter });
  }
}
