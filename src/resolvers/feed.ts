import { Arg, Args, Authorized, Ctx, Query, Resolver } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import type { Event } from '../entities/event.ts';
import { eventFeed } from '../features/feed/index.ts';
import { EventConnection } from '../schema/events.ts';
import { EventFeedFilter } from '../schema/feed.ts';
import { PageArgs } from '../schema/paging.ts';
import type { Context } from './context.ts';

@Resolver()
export class FeedResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => EventConnection, {
    description:
      'Events, oldest first, never skipping one that commits late. Even an empty page has an `endCursor` to poll with. Needs WEBHOOKS_READ.',
  })
  eventFeed(
    @Ctx() context: Context,
    @Arg('filter', () => EventFeedFilter, {
      description: 'Narrows the feed. Keep it the same from page to page.',
      nullable: true,
    })
    filter: EventFeedFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Event>> {
    return eventFeed(context, { ...page, filter });
  }
}
