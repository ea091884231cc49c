import { Arg, Args, Authorized, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import type { RefusedEvent } from '../entities/refused-event.ts';
import {
  countRefusedEvents,
  findRefusedEvent,
  listRefusedEvents,
  refusedPayloadOf,
  settleRefusedEvent,
  settleRefusedEvents,
} from '../features/outbox/index.ts';
import { RefusedEventConnection, RefusedEventFilter, RefusedEventType } from '../schema/outbox.ts';
import { PageArgs } from '../schema/paging.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Context } from './context.ts';

const WHICH = 'Which ones; `{}` is all.';

@Resolver(() => RefusedEventType)
export class OutboxResolver {
  @Authorized('ADMIN')
  @Query(() => RefusedEventConnection, {
    description: 'Rows of an outbox that could not be published, newest first. Needs ADMIN.',
  })
  refusedEvents(
    @Ctx() context: Context,
    @Arg('filter', () => RefusedEventFilter, { description: 'Narrows the list.', nullable: true })
    filter: RefusedEventFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<RefusedEvent>> {
    return listRefusedEvents(context, { ...page, filter });
  }

  @Authorized('ADMIN')
  @Query(() => Int, { description: 'How many refused events match. Needs ADMIN.' })
  refusedEventCount(
    @Ctx() context: Context,
    @Arg('filter', () => RefusedEventFilter, { description: WHICH }) filter: RefusedEventFilter,
  ): Promise<number> {
    return countRefusedEvents(context, filter);
  }

  @Authorized('ADMIN')
  @Query(() => RefusedEventType, { description: 'One refused event. Needs ADMIN.', nullable: true })
  refusedEvent(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the refused event.' }) id: string,
  ): Promise<RefusedEvent | null> {
    return findRefusedEvent(context, id);
  }

  @Authorized('ADMIN')
  @Mutation(() => RefusedEventType, {
    description: 'Puts it back in the outbox. If it is refused again, it is listed again. Needs ADMIN.',
  })
  requeueRefusedEvent(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the refused event.' }) id: string,
  ): Promise<RefusedEvent> {
    return settleRefusedEvent(context, 'requeue', id);
  }

  @Authorized('ADMIN')
  @Mutation(() => Int, {
    description: 'Does `requeueRefusedEvent` for all that match, oldest first, and counts them. Needs ADMIN.',
  })
  requeueRefusedEvents(
    @Ctx() context: Context,
    @Arg('filter', () => RefusedEventFilter, { description: WHICH }) filter: RefusedEventFilter,
  ): Promise<number> {
    return settleRefusedEvents(context, 'requeue', filter);
  }

  @Authorized('ADMIN')
  @Mutation(() => RefusedEventType, { description: 'Deletes it for good. Needs ADMIN.' })
  discardRefusedEvent(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the refused event.' }) id: string,
  ): Promise<RefusedEvent> {
    return settleRefusedEvent(context, 'discard', id);
  }

  @Authorized('ADMIN')
  @Mutation(() => Int, { description: 'Does `discardRefusedEvent` for all that match, and counts them. Needs ADMIN.' })
  discardRefusedEvents(
    @Ctx() context: Context,
    @Arg('filter', () => RefusedEventFilter, { description: WHICH }) filter: RefusedEventFilter,
  ): Promise<number> {
    return settleRefusedEvents(context, 'discard', filter);
  }

  @FieldResolver(() => JSONText, { description: 'Byte for byte as it was written.' })
  payload(@Ctx() context: Context, @Root() event: RefusedEvent): Promise<string> {
    return refusedPayloadOf(context, event);
  }
}
