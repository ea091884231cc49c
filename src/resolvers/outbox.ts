import { Args, Ctx, Int, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { IdOf, MayTake, Takes } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import { RefusedEventConnection, RefusedEventFilter, RefusedEventType } from '../schema/refused-event.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Call } from '../services/call.ts';
import {
  findRefusedEvent,
  listRefusedEvents,
  refusedPayloadOf,
  settleRefusedEvent,
  settleRefusedEvents,
  type RefusedEvent,
} from '../services/refused-events.ts';
import { Changes, Finds, Gives, Reads } from './operations.ts';

const WHICH = 'Which ones; `{}` is all.';

@Resolver(() => RefusedEventType)
export class OutboxResolver {
  @Reads('ADMIN', () => RefusedEventConnection, 'Rows of an outbox that could not be published, newest first.')
  refusedEvents(
    @Ctx() call: Call,
    @MayTake('filter', () => RefusedEventFilter, 'Narrows the list.') filter: RefusedEventFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<RefusedEvent>> {
    return listRefusedEvents(call, { ...page, filter });
  }

  @Finds('ADMIN', () => RefusedEventType, 'One refused event.')
  refusedEvent(@Ctx() call: Call, @IdOf('refused event') id: string): Promise<RefusedEvent | null> {
    return findRefusedEvent(call, id);
  }

  @Changes('ADMIN', () => RefusedEventType, 'Puts it back in the outbox. If it is refused again, it is listed again.')
  requeueRefusedEvent(@Ctx() call: Call, @IdOf('refused event') id: string): Promise<RefusedEvent> {
    return settleRefusedEvent(call, 'requeue', id);
  }

  @Changes('ADMIN', () => Int, 'Does `requeueRefusedEvent` for all that match, oldest first, and counts them.')
  requeueRefusedEvents(
    @Ctx() call: Call,
    @Takes('filter', () => RefusedEventFilter, WHICH) filter: RefusedEventFilter,
  ): Promise<number> {
    return settleRefusedEvents(call, 'requeue', filter);
  }

  @Changes('ADMIN', () => RefusedEventType, 'Deletes it for good.')
  discardRefusedEvent(@Ctx() call: Call, @IdOf('refused event') id: string): Promise<RefusedEvent> {
    return settleRefusedEvent(call, 'discard', id);
  }

  @Changes('ADMIN', () => Int, 'Does `discardRefusedEvent` for all that match, and counts them.')
  discardRefusedEvents(
    @Ctx() call: Call,
    @Takes('filter', () => RefusedEventFilter, WHICH) filter: RefusedEventFilter,
  ): Promise<number> {
    return settleRefusedEvents(call, 'discard', filter);
  }

  @Gives(() => JSONText, 'Byte for byte as it was written.')
  payload(@Ctx() call: Call, @Root() event: RefusedEvent): Promise<string> {
    return refusedPayloadOf(call, event);
  }
}
