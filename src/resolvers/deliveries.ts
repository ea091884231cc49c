import { Args, Ctx, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { AttemptConnection, AttemptType } from '../schema/attempt.ts';
import { DeliveryConnection, DeliveryFilter, DeliveryType, WaitingForEnum } from '../schema/delivery.ts';
import { EventType } from '../schema/event.ts';
import { IdOf, MayTake } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import { WebhookType } from '../schema/webhook.ts';
import { attemptsOfDelivery, lastAttemptOf, type Attempt } from '../services/attempts.ts';
import { found, type Call } from '../services/call.ts';
import { findDelivery, listDeliveries, whyWaiting, type Delivery, type WaitingFor } from '../services/deliveries.ts';
import { findEvent, type Event } from '../services/events.ts';
import { watchDeliveries } from '../services/subscriptions.ts';
import { findWebhook, type Webhook } from '../services/webhooks.ts';
import { Finds, Gives, MayGive, Reads, Watches } from './operations.ts';

@Resolver(() => DeliveryType)
export class DeliveryResolver {
  @Finds('WEBHOOKS_READ', () => DeliveryType, 'One delivery.')
  delivery(@Ctx() call: Call, @IdOf('delivery') id: string): Promise<Delivery | null> {
    return findDelivery(call, id);
  }

  @Reads('WEBHOOKS_READ', () => DeliveryConnection, 'Deliveries, newest first.')
  deliveries(
    @Ctx() call: Call,
    @MayTake('filter', () => DeliveryFilter, 'Narrows the list.') filter: DeliveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Delivery>> {
    return listDeliveries(call, { ...page, filter });
  }

  @Watches(
    'WEBHOOKS_READ',
    () => DeliveryType,
    'Each new delivery, and each change to one.',
    (call, { filter }: { filter?: DeliveryFilter }) => watchDeliveries(call, filter ?? {}),
  )
  deliveryUpdated(
    @Root() delivery: Delivery,
    @MayTake('filter', () => DeliveryFilter, 'Narrows the updates.') _filter: unknown,
  ): Delivery {
    return delivery;
  }

  @Gives(() => WebhookType, 'Where it goes.')
  async webhook(@Ctx() call: Call, @Root() { webhookId }: Delivery): Promise<Webhook> {
    return found(await findWebhook(call, webhookId), 'webhook');
  }

  @Gives(() => EventType, 'What it carries.')
  async event(@Ctx() call: Call, @Root() { eventId }: Delivery): Promise<Event> {
    return found(await findEvent(call, eventId), 'event');
  }

  @MayGive(() => WaitingForEnum, 'Why an unfinished delivery is not being sent right now.')
  waitingFor(@Ctx() call: Call, @Root() delivery: Delivery): Promise<WaitingFor | null> {
    return whyWaiting(call, delivery);
  }

  @MayGive(() => AttemptType, 'Its newest attempt.')
  lastAttempt(@Ctx() call: Call, @Root() { id }: Delivery): Promise<Attempt | null> {
    return lastAttemptOf(call, id);
  }

  @Gives(() => AttemptConnection, 'Its attempts in all cycles, newest first.')
  attempts(@Ctx() call: Call, @Root() { id }: Delivery, @Args(() => PageArgs) page: PageArgs): Promise<Page<Attempt>> {
    return attemptsOfDelivery(call, id, page);
  }
}
