import { Field, ID, InputType, ObjectType } from 'type-graphql';
import { EventFieldsType } from './events.ts';
import { connectionOf, LogFilter } from './paging.ts';

@ObjectType('RefusedEvent', { description: 'A row of an outbox that could not be published. Nothing was sent.' })
export class RefusedEventType extends EventFieldsType {
  @Field(() => ID, {
    description: 'As `hookwright.publish` returned it. The event gets this id if it is accepted later.',
  })
  id!: string;

  @Field(() => ID, { description: 'The tenant that it is for.' })
  tenantId!: string;

  @Field(() => String, { description: 'Why it was refused, and what to change.' })
  reason!: string;

  @Field(() => Date, { description: 'When it was written to the outbox.' })
  createdAt!: Date;

  @Field(() => Date, { description: 'When it was last refused.' })
  refusedAt!: Date;
}

export const RefusedEventConnection = connectionOf('RefusedEvent', RefusedEventType);

@InputType({ description: 'Narrows the refused events.' })
export class RefusedEventFilter extends LogFilter {
  @Field(() => String, { description: 'Only those of exactly this type.', nullable: true })
  type?: string | null;

  @Field(() => String, { description: 'Only those published with this message id.', nullable: true })
  messageId?: string | null;
}
