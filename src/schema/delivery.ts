import { ID, InputType, Int, ObjectType } from 'type-graphql';
import type { DeliveryStatus } from '../entities/delivery.ts';
import { enumOf, Has, MayHave } from './fields.ts';
import { connectionOf, LogFilter } from './paging.ts';

const DeliveryStatusEnum = enumOf<DeliveryStatus>('DeliveryStatus', 'How far a delivery has come.', {
  PENDING: 'Not tried yet in this cycle.',
  ATTEMPTING: 'Failed at least once and will be tried again.',
  DELIVERED: 'The receiver answered with a status from 200 to 299.',
  FAILED: 'Given up, halted, or left undecided by its filter. Its last attempt says why.',
});

export const WaitingForEnum = enumOf('WaitingFor', 'What holds an unfinished delivery back.', {
  BACKOFF: 'The time of its next attempt.',
  ENABLE: 'Its webhook is disabled.',
  CAPACITY: 'Its turn, within the limits on rate and concurrency.',
  SERVICE_FAULT: "The operator to mend a fault of this service, which the webhook's `serviceFault` names.",
  EARLIER_EVENT: 'An earlier event with the same ordering key.',
});

@ObjectType('Delivery', { description: 'One event on its way to one webhook.' })
export class DeliveryType {
  @Has(() => ID, 'Starts with `dlv_`. Receivers get it as `webhook-delivery-id`.') id!: string;
  @Has(() => ID, 'The tenant of its event and webhook.') tenantId!: string;
  @Has(() => ID, 'The id of its webhook.') webhookId!: string;
  @Has(() => ID, 'The id of its event.') eventId!: string;
  @Has(() => String, 'The type of its event.') eventType!: string;
  @Has(() => DeliveryStatusEnum, 'How far it has come.') status!: DeliveryStatus;
  @Has(() => Int, '1, plus 1 for each manual retry.') cycle!: number;
  @Has(() => Int, 'Requests made in the current cycle.') attemptCount!: number;
  @MayHave(() => Int, 'Of the last request in this cycle; 0 when it got no HTTP response.') responseStatus?: number;
  @MayHave(() => Date, 'When a retry is due.') nextAttemptAt?: Date;
  @Has(() => Date, 'When it was queued.') createdAt!: Date;
  @MayHave(() => Date, 'When it became DELIVERED or FAILED.') finishedAt?: Date;
}

export const DeliveryConnection = connectionOf('Delivery', DeliveryType);

@ObjectType({ description: 'What came of `retryFailed`.' })
export class RetryFailedResult {
  @Has(() => Int, 'How many deliveries started a new cycle.') retried!: number;
}

@InputType({ description: 'Narrows a list or a subscription of deliveries.' })
export class DeliveryFilter extends LogFilter {
  @MayHave(() => ID, 'Only those to this webhook.') webhookId?: string | null;
  @MayHave(() => ID, 'Only those of this event.') eventId?: string | null;
  @MayHave(() => String, 'Only those of events of exactly this type.') eventType?: string | null;
  @MayHave(() => String, 'Only those of events published with this key.') idempotencyKey?: string | null;
  @MayHave(() => [DeliveryStatusEnum], 'Only those with one of these.') status?: DeliveryStatus[] | null;
  @MayHave(() => Int, 'Only those whose last request got this status; 0 for none.') responseStatus?: number | null;
}
