import { Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { AttemptError } from '../base/outcome.ts';
import { WHY_NOT_REASONS, type WhyNotReason } from '../base/why-not.ts';
import type { DeliveryStatus } from '../entities/delivery.ts';
import { enumOf } from './enums.ts';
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
  @Field(() => ID, { description: 'Starts with `dlv_`. Receivers get it as `webhook-delivery-id`.' })
  id!: string;

  @Field(() => ID, { description: 'The tenant of its event and webhook.' })
  tenantId!: string;

  @Field(() => ID, { description: 'The id of its webhook.' })
  webhookId!: string;

  @Field(() => ID, { description: 'The id of its event.' })
  eventId!: string;

  @Field(() => String, { description: 'The type of its event.' })
  eventType!: string;

  @Field(() => DeliveryStatusEnum, { description: 'How far it has come.' })
  status!: DeliveryStatus;

  @Field(() => Int, { description: '1, plus 1 for each manual retry.' })
  cycle!: number;

  @Field(() => Int, { description: 'Requests made in the current cycle.' })
  attemptCount!: number;

  @Field(() => Int, {
    description: 'Of the last request in this cycle; 0 when it got no HTTP response.',
    nullable: true,
  })
  responseStatus?: number;

  @Field(() => Date, { description: 'When a retry is due.', nullable: true })
  nextAttemptAt?: Date;

  @Field(() => Date, { description: 'When it was queued.' })
  createdAt!: Date;

  @Field(() => Date, { description: 'When it became DELIVERED or FAILED.', nullable: true })
  finishedAt?: Date;
}

export const DeliveryConnection = connectionOf('Delivery', DeliveryType);

@ObjectType({ description: 'What came of `retryFailed`.' })
export class RetryFailedResult {
  @Field(() => Int, { description: 'How many deliveries started a new cycle.' })
  retried!: number;
}

@ObjectType({ description: "What `retryFailed` would do with a webhook's failed deliveries. Each is counted once." })
export class RetryFailedPreview {
  @Field(() => Int, { description: 'How many would start a new cycle.' })
  retried!: number;

  @Field(() => Int, { description: 'Left out: a replay has arrived, is under way, or has failed in its place.' })
  sentAgain!: number;

  @Field(() => Int, { description: 'Left out: they failed before `since`.' })
  beforeSince!: number;

  @Field(() => Int, { description: "Left out: the policy's resend window has passed. `recover` sends them." })
  beforeResendWindow!: number;

  @Field(() => Int, { description: 'Left out: the filter could not decide, and does not accept them today.' })
  filteredOut!: number;
}

@InputType({ description: 'Narrows a list or a subscription of deliveries.' })
export class DeliveryFilter extends LogFilter {
  @Field(() => ID, { description: 'Only those to this webhook.', nullable: true })
  webhookId?: string | null;

  @Field(() => ID, { description: 'Only those of this event.', nullable: true })
  eventId?: string | null;

  @Field(() => String, { description: 'Only those of events of exactly this type.', nullable: true })
  eventType?: string | null;

  @Field(() => String, { description: 'Only those of events published with this key.', nullable: true })
  idempotencyKey?: string | null;

  @Field(() => String, { description: 'Only those of events published with this message id.', nullable: true })
  messageId?: string | null;

  @Field(() => [DeliveryStatusEnum], { description: 'Only those with one of these.', nullable: true })
  status?: DeliveryStatus[] | null;

  @Field(() => Int, { description: 'Only those whose last request got this status; 0 for none.', nullable: true })
  responseStatus?: number | null;
}

const AttemptErrorEnum = enumOf<AttemptError>('AttemptError', 'The kind of a failure.', {
  HTTP_STATUS: 'The receiver answered with an error status.',
  REDIRECT: 'The receiver answered with a redirect, which is never followed.',
  TIMEOUT: "No answer came within the policy's timeout.",
  DNS: 'The host name could not be resolved.',
  CONNECTION: 'The connection was refused or broken.',
  TLS: 'The certificate or the handshake was not acceptable.',
  PROTOCOL: 'The answer was not valid HTTP.',
  BLOCKED_ADDRESS: 'The host has a private address that is not allowed.',
  OAUTH2: 'The token server refused, or gave no answer or no usable token.',
  BROKER: 'The broker refused the message. The status is the one that means the same in HTTP.',
  TOO_LARGE: "The message is past the broker's size limit, so it is not retried.",
  HALTED: 'The delivery was ended without a request.',
  FILTER: "The webhook's filter could not decide on the event, so no request was made.",
  TRANSFORM: "The webhook's transform failed on the event, so no request was made.",
});

@ObjectType()
abstract class RequestResult {
  @Field(() => Boolean, { description: 'Whether the status was 200 to 299.' })
  isSuccessful!: boolean;

  @Field(() => Int, { description: '0 when there was no HTTP response.' })
  responseStatus!: number;

  @Field(() => String, { description: "Cut to the policy's `responseBodyChars`.", nullable: true })
  responseBody?: string | null;

  @Field(() => AttemptErrorEnum, { description: 'The kind of failure.', nullable: true })
  errorCode?: AttemptError | null;

  @Field(() => String, {
    description: "What went wrong, in words that the receiver's developer can act on.",
    nullable: true,
  })
  error?: string | null;

  @Field(() => Int, { description: 'How long the request took.' })
  latencyMs!: number;
}

@ObjectType({ description: 'What came of `sendTest`.' })
export class TestResult extends RequestResult {}

@ObjectType('Attempt', { description: 'One request and its result, or the closing entry of a halted delivery.' })
export class AttemptType extends RequestResult {
  @Field(() => ID, { description: 'Starts with `att_`. Receivers get it as `webhook-attempt-id`.' })
  id!: string;

  @Field(() => Int, { description: '1, plus 1 for each manual retry.' })
  cycle!: number;

  @Field(() => Int, { description: 'From 1 within the cycle.' })
  number!: number;

  @Field(() => String, { description: 'Where it went, with any password masked.' })
  url!: string;

  @Field(() => Date, { description: 'When it ended.' })
  createdAt!: Date;
}

export const AttemptConnection = connectionOf('Attempt', AttemptType);

@ObjectType({ description: 'What the policy decided after an attempt, and why.' })
export class Decision {
  @Field(() => String, { description: 'The policy that was in force.' })
  policyName!: string;

  @Field(() => Int, { description: 'Its version at the time.' })
  policyVersion!: number;

  @Field(() => String, { description: 'The `byEventType` pattern that applied.', nullable: true })
  rule?: string | null;

  @Field(() => Date, { description: 'When it said to try again.', nullable: true })
  retryAt?: Date | null;

  @Field(() => String, { description: 'The decision in words.' })
  reason!: string;
}

@InputType({ description: 'Narrows a list of attempts.' })
export class AttemptFilter extends LogFilter {
  @Field(() => ID, { description: 'Only those to this webhook.', nullable: true })
  webhookId?: string | null;

  @Field(() => Boolean, { description: 'Only successes, or only failures.', nullable: true })
  isSuccessful?: boolean | null;

  @Field(() => Int, { description: 'Only those that got this status; 0 for none.', nullable: true })
  responseStatus?: number | null;
}

const WhyNotReasonEnum = enumOf('WhyNotReason', 'What has kept an event from a webhook.', WHY_NOT_REASONS);

@ObjectType('WhyNot', { description: 'Why a webhook has not received an event.' })
export class WhyNotType {
  @Field(() => WhyNotReasonEnum, { description: 'The cause.' })
  reason!: WhyNotReason;

  @Field(() => String, { description: 'The cause in words, with the cure if there is one.' })
  message!: string;

  @Field(() => DeliveryType, { description: 'The delivery that the answer is about.', nullable: true })
  delivery?: DeliveryType;

  @Field(() => Date, { description: 'The time that goes with the reason.', nullable: true })
  at?: Date;

  @Field(() => Boolean, {
    description: "True when nothing was recorded, and the reason comes from the webhook's settings of today.",
  })
  isInferred!: boolean;
}
