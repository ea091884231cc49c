import { Arg, Authorized, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import type { EventType } from '../entities/event-type.ts';
import {
  deleteEventType,
  findEventType,
  listEventTypes,
  saveEventType,
  testFilter,
} from '../features/event-types/index.ts';
import type { FilterResult } from '../filters/index.ts';
import { CatalogEntry, SaveEventTypeInput } from '../schema/event-types.ts';
import { JSONText } from '../schema/scalars.ts';
import { FilterVerdict } from '../schema/webhooks.ts';
import type { Context } from './context.ts';

const NAME = 'Such as `invoice.paid`.';

@Resolver()
export class EventTypeResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => [CatalogEntry], {
    description: 'The catalogue, by name. A type need not be in it to be published. Needs WEBHOOKS_READ.',
  })
  eventTypes(@Ctx() context: Context): Promise<EventType[]> {
    return listEventTypes(context);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => CatalogEntry, { description: 'One entry of the catalogue. Needs WEBHOOKS_READ.', nullable: true })
  eventType(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: NAME }) name: string,
  ): Promise<EventType | null> {
    return findEventType(context, name);
  }

  @Authorized('ADMIN')
  @Mutation(() => CatalogEntry, { description: 'Adds an event type to the catalogue, or changes it. Needs ADMIN.' })
  saveEventType(
    @Ctx() context: Context,
    @Arg('input', () => SaveEventTypeInput, { description: 'The event type.' }) input: SaveEventTypeInput,
    @Arg('dryRun', () => Boolean, {
      description: 'Checks the input and gives the result, but stores nothing.',
      nullable: true,
    })
    dryRun?: boolean | null,
  ): Promise<EventType> {
    return saveEventType(context, input, dryRun);
  }

  @Authorized('ADMIN')
  @Mutation(() => CatalogEntry, {
    description:
      'Takes a type out of the catalogue. Its events and subscriptions stay. CONFLICT while it is restricted. Needs ADMIN.',
  })
  deleteEventType(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: NAME }) name: string,
  ): Promise<EventType> {
    return deleteEventType(context, name);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => FilterVerdict, {
    description: 'Tries a payload filter on an event. Nothing is stored or sent. Needs WEBHOOKS_READ.',
  })
  testFilter(
    @Ctx() context: Context,
    @Arg('filter', () => String, { description: 'A CEL condition.' }) filter: string,
    @Arg('type', () => String, { description: NAME }) type: string,
    @Arg('payload', () => JSONText, { description: "The event's payload." }) payload: string,
  ): Promise<FilterResult> {
    return testFilter(context, filter, type, payload);
  }
}
