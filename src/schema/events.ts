import { Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import { connectionOf, LogFilter } from './paging.ts';
import { JSONText } from './scalars.ts';

/** What a publisher gave, whether the event was accepted or refused. */
@ObjectType()
export abstract class EventFieldsType {
  @Field(() => String, { description: 'Such as `invoice.paid`.' })
  type!: string;

  @Field(() => String, { description: 'As given when publishing.', nullable: true })
  idempotencyKey?: string;

  @Field(() => String, { description: 'As given when publishing.', nullable: true })
  orderingKey?: string;

  @Field(() => String, { description: 'As given when publishing.', nullable: true })
  messageId?: string;

  @Field(() => [String], { description: 'As given when publishing.' })
  channels!: string[];
}

@ObjectType('Event', { description: 'Something that happened, as it was published.' })
export class EventType extends EventFieldsType {
  @Field(() => ID, {
    description: 'Starts with `evt_`. Receivers get it as `webhook-id`, unless there is a `messageId`.',
  })
  id!: string;

  @Field(() => ID, { description: 'The tenant whose webhooks receive it.' })
  tenantId!: string;

  @Field(() => Date, { description: 'When it was published.' })
  createdAt!: Date;
}

export const EventConnection = connectionOf('Event', EventType);

@InputType({ description: 'An event to publish.' })
export class PublishInput {
  @Field(() => String, { description: 'Such as `invoice.paid`: printable ASCII without spaces.' })
  type!: string;

  @Field(() => JSONText, { description: 'Reaches the receiver byte for byte.' })
  payload!: string;

  @Field(() => ID, { description: "Default: the key's tenant, else `default`.", nullable: true })
  tenantId?: string | null;

  @Field(() => String, {
    description: 'Unique within the tenant while the event is kept. Reused with another type or payload: CONFLICT.',
    nullable: true,
  })
  idempotencyKey?: string | null;

  @Field(() => String, { description: 'Events with one key reach an `ordered` webhook in order.', nullable: true })
  orderingKey?: string | null;

  @Field(() => String, {
    description:
      'Your own id for it, which receivers get as `webhook-id` and in the envelope: printable ASCII without spaces ' +
      'or full stops. Unique within the tenant, as an idempotency key is.',
    nullable: true,
  })
  messageId?: string | null;

  @Field(() => [String], {
    description: 'A webhook that has channels gets the event only if they share one.',
    nullable: true,
  })
  channels?: string[] | null;

  @Field(() => String, {
    description: 'A W3C `traceparent`, kept with the event. An invalid one is ignored.',
    nullable: true,
  })
  traceparent?: string | null;
}

@ObjectType({ description: 'What came of publishing one event.' })
export class PublishResult {
  @Field(() => EventType, { description: 'The stored event.' })
  event!: EventType;

  @Field(() => Int, { description: 'How many deliveries it has.' })
  deliveryCount!: number;

  @Field(() => Boolean, {
    description: 'True when the idempotency key or message id was seen before; `event` is then the first one.',
  })
  duplicate!: boolean;
}

@InputType({ description: 'Narrows a list of events.' })
export class EventFilter extends LogFilter {
  @Field(() => String, { description: 'Only those of exactly this type.', nullable: true })
  type?: string | null;

  @Field(() => String, { description: 'Only those published with this key.', nullable: true })
  idempotencyKey?: string | null;

  @Field(() => String, { description: 'Only those published with this message id.', nullable: true })
  messageId?: string | null;

  @Field(() => String, { description: 'Only those that have this channel.', nullable: true })
  channel?: string | null;
}
