import {
  Arg,
  Args,
  Authorized,
  Ctx,
  FieldResolver,
  ID,
  Int,
  Mutation,
  Query,
  Resolver,
  Root,
  Subscription,
} from 'type-graphql';
import { found } from '../api/index.ts';
import type { Page } from '../base/pages.ts';
import type { Attempt } from '../entities/attempt.ts';
import type { Delivery } from '../entities/delivery.ts';
import type { Event } from '../entities/event.ts';
import type { Webhook } from '../entities/webhook.ts';
import {
  attemptNow,
  attemptsOfDelivery,
  cancelDelivery,
  countUnfinished,
  explainWait,
  findDelivery,
  lastAttemptOf,
  listAttempts,
  listDeliveries,
  previewRetryFailed,
  replay,
  retry,
  retryFailed,
  sentBody,
  sentHeaders,
  watchDeliveries,
  whyNot,
  whyWaiting,
  type WaitingFor,
  type WhyNot,
} from '../features/deliveries/index.ts';
import { findEvent } from '../features/events/index.ts';
import { findWebhook } from '../features/webhooks/index.ts';
import {
  AttemptConnection,
  AttemptFilter,
  AttemptType,
  Decision,
  DeliveryConnection,
  DeliveryFilter,
  DeliveryType,
  RetryFailedPreview,
  RetryFailedResult,
  WaitingForEnum,
  WhyNotType,
} from '../schema/deliveries.ts';
import { EventType } from '../schema/events.ts';
import { Header, headerList } from '../schema/header.ts';
import { PageArgs } from '../schema/paging.ts';
import { WebhookType } from '../schema/webhooks.ts';
import type { Context } from './context.ts';

@Resolver(() => DeliveryType)
export class DeliveryResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => DeliveryType, { description: 'One delivery. Needs WEBHOOKS_READ.', nullable: true })
  delivery(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the delivery.' }) id: string,
  ): Promise<Delivery | null> {
    return findDelivery(context, id);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => DeliveryConnection, { description: 'Deliveries, newest first. Needs WEBHOOKS_READ.' })
  deliveries(
    @Ctx() context: Context,
    @Arg('filter', () => DeliveryFilter, { description: 'Narrows the list.', nullable: true })
    filter: DeliveryFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Delivery>> {
    return listDeliveries(context, { ...page, filter });
  }

  @Authorized('WEBHOOKS_READ')
  @Subscription(() => DeliveryType, {
    description:
      'Each new delivery, and each change to one. It ends with UPDATES_MISSED if it may have missed one. Needs WEBHOOKS_READ.',
    subscribe: ({ context, args: { filter } }) => watchDeliveries(context, filter ?? {}),
  })
  deliveryUpdated(
    @Root() delivery: Delivery,
    @Arg('filter', () => DeliveryFilter, { description: 'Narrows the updates.', nullable: true }) _filter: unknown,
  ): Delivery {
    return delivery;
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => WhyNotType, {
    description: 'Why the webhook has not received the event. Null if either is unknown. Needs WEBHOOKS_READ.',
    nullable: true,
  })
  whyNot(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) webhookId: string,
    @Arg('eventId', () => ID, { description: 'The id of the event.' }) eventId: string,
  ): Promise<WhyNot | null> {
    return whyNot(context, webhookId, eventId);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => RetryFailedPreview, { description: 'Counts what `retryFailed` would do. Needs WEBHOOKS_READ.' })
  retryFailedPreview(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
    @Arg('since', () => Date, { description: 'As in `retryFailed`.', nullable: true }) since?: Date | null,
  ): Promise<RetryFailedPreview> {
    return previewRetryFailed(context, id, since);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => Int, {
    description: "How many of the webhook's deliveries are PENDING or ATTEMPTING. Needs WEBHOOKS_READ.",
  })
  unfinishedDeliveryCount(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
  ): Promise<number> {
    return countUnfinished(context, id);
  }

  @FieldResolver(() => WebhookType, { description: 'Where it goes.' })
  async webhook(@Ctx() context: Context, @Root() { webhookId }: Delivery): Promise<Webhook> {
    return found(await findWebhook(context, webhookId), 'webhook');
  }

  @FieldResolver(() => EventType, { description: 'What it carries.' })
  async event(@Ctx() context: Context, @Root() { eventId }: Delivery): Promise<Event> {
    return found(await findEvent(context, eventId), 'event');
  }

  @FieldResolver(() => WaitingForEnum, {
    description: 'Why an unfinished delivery is not being sent right now.',
    nullable: true,
  })
  waitingFor(@Ctx() context: Context, @Root() delivery: Delivery): Promise<WaitingFor | null> {
    return whyWaiting(context, delivery);
  }

  @FieldResolver(() => WhyNotType, {
    description: 'What holds an unfinished delivery back, and until when, in the detail of `whyNot`.',
    nullable: true,
  })
  whyWaiting(@Ctx() context: Context, @Root() delivery: Delivery): Promise<WhyNot | null> {
    return explainWait(context, delivery);
  }

  @FieldResolver(() => AttemptType, { description: 'Its newest attempt.', nullable: true })
  lastAttempt(@Ctx() context: Context, @Root() { id }: Delivery): Promise<Attempt | null> {
    return lastAttemptOf(context, id);
  }

  @FieldResolver(() => AttemptConnection, { description: 'Its attempts in all cycles, newest first.' })
  attempts(
    @Ctx() context: Context,
    @Root() { id }: Delivery,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Attempt>> {
    return attemptsOfDelivery(context, id, page);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => DeliveryType, {
    description:
      'Starts a new cycle, from attempt 1, for a FAILED delivery inside its resend window; CONFLICT otherwise. Needs WEBHOOKS_WRITE.',
  })
  retry(
    @Ctx() context: Context,
    @Arg('deliveryId', () => ID, { description: 'The id of the delivery.' }) id: string,
  ): Promise<Delivery> {
    return retry(context, id);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => RetryFailedResult, {
    description:
      'Does `retry` for every delivery of the webhook that allows it, unless its event has been sent again since. Needs WEBHOOKS_WRITE.',
  })
  retryFailed(
    @Ctx() context: Context,
    @Arg('webhookId', () => ID, { description: 'The id of the webhook.' }) id: string,
    @Arg('since', () => Date, { description: 'Only those that failed at or after this time.', nullable: true })
    since?: Date | null,
  ): Promise<RetryFailedResult> {
    return retryFailed(context, id, since);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => DeliveryType, {
    description: 'Brings the next attempt of an ATTEMPTING delivery forward to now. Needs WEBHOOKS_WRITE.',
  })
  attemptNow(
    @Ctx() context: Context,
    @Arg('deliveryId', () => ID, { description: 'The id of the delivery.' }) id: string,
  ): Promise<Delivery> {
    return attemptNow(context, id);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => DeliveryType, {
    description: 'Ends an unfinished delivery as FAILED, with a HALTED attempt. Needs WEBHOOKS_WRITE.',
  })
  cancelDelivery(
    @Ctx() context: Context,
    @Arg('deliveryId', () => ID, { description: 'The id of the delivery.' }) id: string,
  ): Promise<Delivery> {
    return cancelDelivery(context, id);
  }

  @Authorized('WEBHOOKS_WRITE')
  @Mutation(() => DeliveryType, {
    description: 'Sends the event of any delivery again, as a new delivery. Needs WEBHOOKS_WRITE.',
  })
  replay(
    @Ctx() context: Context,
    @Arg('deliveryId', () => ID, { description: 'The id of the delivery.' }) id: string,
  ): Promise<Delivery> {
    return replay(context, id);
  }
}

@Resolver(() => AttemptType)
export class AttemptResolver {
  @Authorized('WEBHOOKS_READ')
  @Query(() => AttemptConnection, { description: 'Attempts, newest first. Needs WEBHOOKS_READ.' })
  attempts(
    @Ctx() context: Context,
    @Arg('filter', () => AttemptFilter, { description: 'Narrows the list.', nullable: true })
    filter: AttemptFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Attempt>> {
    return listAttempts(context, { ...page, filter });
  }

  @FieldResolver(() => DeliveryType, { description: 'What it tried to deliver.' })
  async delivery(@Ctx() context: Context, @Root() { deliveryId }: Attempt): Promise<Delivery> {
    return found(await findDelivery(context, deliveryId), 'delivery');
  }

  @FieldResolver(() => [Header], { description: 'As sent, with credentials and custom header values masked.' })
  async requestHeaders(@Ctx() context: Context, @Root() attempt: Attempt): Promise<Header[]> {
    return headerList(await sentHeaders(context, attempt));
  }

  @FieldResolver(() => String, { description: 'As sent. Null for a halt.', nullable: true })
  requestBody(@Ctx() context: Context, @Root() attempt: Attempt): Promise<string | null> {
    return sentBody(context, attempt);
  }

  @FieldResolver(() => [Header], { description: 'As received.' })
  responseHeaders(@Root() attempt: Attempt): Header[] {
    return headerList(attempt.responseHeaders);
  }

  @FieldResolver(() => Decision, { description: 'What the policy made of it.' })
  decision(@Root() attempt: Attempt): Decision {
    return attempt;
  }
}
