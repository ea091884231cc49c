import { Args, Ctx, Resolver } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { EventFeedFilter, WhyNotType } from '../schema/catch-up.ts';
import { EventConnection } from '../schema/event.ts';
import { IdOf, MayTake } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import type { Call } from '../services/call.ts';
import { eventFeed } from '../services/event-feed.ts';
import type { Event } from '../services/events.ts';
import { whyNot, type WhyNot } from '../services/why-not.ts';
import { Finds, Reads } from './operations.ts';

@Resolver()
export class CatchUpResolver {
  @Finds('WEBHOOKS_READ', () => WhyNotType, 'Why the webhook has not received the event. Null if either is unknown.')
  whyNot(
    @Ctx() call: Call,
    @IdOf('webhook', 'webhookId') webhookId: string,
    @IdOf('event', 'eventId') eventId: string,
  ): Promise<WhyNot | null> {
    return whyNot(call, webhookId, eventId);
  }

  @Reads(
    'WEBHOOKS_READ',
    () => EventConnection,
    'Events, oldest first, never skipping one that commits late. Even an empty page has an `endCursor` to poll with.',
  )
  eventFeed(
    @Ctx() call: Call,
    @MayTake('filter', () => EventFeedFilter, 'Narrows the feed. Keep it the same from page to page.')
    filter: EventFeedFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Event>> {
    return eventFeed(call, { ...page, filter });
  }
}
