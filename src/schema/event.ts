import { ID, InputType, Int, ObjectType } from 'type-graphql';
import { Has, MayHave } from './fields.ts';
import { connectionOf, LogFilter } from './paging.ts';
import { JSONText } from './scalars.ts';

@ObjectType('Event', { description: 'Something that happened, as it was published.' })
export class EventType {
  @Has(() => ID, 'Starts with `evt_`. Receivers get it as `webhook-id`.') id!: string;
  @Has(() => ID, 'The tenant whose webhooks receive it.') tenantId!: string;
  @Has(() => String, 'Such as `invoice.paid`.') type!: string;
  @MayHave(() => String, 'As given when publishing.') idempotencyKey?: string;
  @MayHave(() => String, 'As given when publishing.') orderingKey?: string;
  @Has(() => Date, 'When it was published.') createdAt!: Date;
}

export const EventConnection = connectionOf('Event', EventType);

@InputType({ description: 'An event to publish.' })
export class PublishInput {
  @Has(() => String, 'Such as `invoice.paid`: printable ASCII without spaces.') type!: string;
  @Has(() => JSONText, 'Reaches the receiver byte for byte.') payload!: string;
  @MayHave(() => ID, "Default: the key's tenant, else `default`.") tenantId?: string | null;
  @MayHave(
    () => String,
    'Unique within the tenant while the event is kept. Reused with another type or payload: CONFLICT.',
  )
  idempotencyKey?: string | null;
  @MayHave(() => String, 'Events with one key reach an `ordered` webhook in order.') orderingKey?: string | null;
}

@ObjectType({ description: 'What came of publishing one event.' })
export class PublishResult {
  @Has(() => EventType, 'The stored event.') event!: EventType;
  @Has(() => Int, 'How many deliveries it has.') deliveryCount!: number;
  @Has(() => Boolean, 'True when the idempotency key was seen before; `event` is then the first one.')
  duplicate!: boolean;
}

@InputType({ description: 'Narrows a list of events.' })
export class EventFilter extends LogFilter {
  @MayHave(() => String, 'Only those of exactly this type.') type?: string | null;
  @MayHave(() => String, 'Only those published with this key.') idempotencyKey?: string | null;
}
