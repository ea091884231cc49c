import { Ctx, Resolver } from 'type-graphql';
import { CatalogEntry, SaveEventTypeInput } from '../schema/event-type.ts';
import { Takes } from '../schema/fields.ts';
import { JSONText } from '../schema/scalars.ts';
import { FilterVerdict } from '../schema/webhook.ts';
import type { Call } from '../services/call.ts';
import {
  deleteEventType,
  findEventType,
  listEventTypes,
  saveEventType,
  type EventType,
} from '../services/event-types.ts';
import { testFilter, type Verdict } from '../services/filters.ts';
import { Changes, Finds, Reads } from './operations.ts';

const NAME = 'Such as `invoice.paid`.';

@Resolver()
export class EventTypeResolver {
  @Reads('WEBHOOKS_READ', () => [CatalogEntry], 'The catalogue, by name. A type need not be in it to be published.')
  eventTypes(@Ctx() call: Call): Promise<EventType[]> {
    return listEventTypes(call);
  }

  @Finds('WEBHOOKS_READ', () => CatalogEntry, 'One entry of the catalogue.')
  eventType(@Ctx() call: Call, @Takes('name', () => String, NAME) name: string): Promise<EventType | null> {
    return findEventType(call, name);
  }

  @Changes('ADMIN', () => CatalogEntry, 'Adds an event type to the catalogue, or changes it.')
  saveEventType(
    @Ctx() call: Call,
    @Takes('input', () => SaveEventTypeInput, 'The event type.') input: SaveEventTypeInput,
  ): Promise<EventType> {
    return saveEventType(call, input);
  }

  @Changes('ADMIN', () => CatalogEntry, 'Takes a type out of the catalogue. Its events and subscriptions stay.')
  deleteEventType(@Ctx() call: Call, @Takes('name', () => String, NAME) name: string): Promise<EventType> {
    return deleteEventType(call, name);
  }

  @Reads('WEBHOOKS_READ', () => FilterVerdict, 'Tries a payload filter on an event. Nothing is stored or sent.')
  testFilter(
    @Ctx() call: Call,
    @Takes('filter', () => String, 'A CEL condition.') filter: string,
    @Takes('type', () => String, NAME) type: string,
    @Takes('payload', () => JSONText, "The event's payload.") payload: string,
  ): Promise<Verdict> {
    return testFilter(call, filter, type, payload);
  }
}
