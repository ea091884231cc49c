import { ID, InputType, ObjectType } from 'type-graphql';
import { Has, MayHave } from './fields.ts';
import { connectionOf, LogFilter } from './paging.ts';

@ObjectType('RefusedEvent', { description: 'A row of an outbox that could not be published. Nothing was sent.' })
export class RefusedEventType {
  @Has(() => ID, 'As `hookwright.publish` returned it. The event gets this id if it is accepted later.') id!: string;
  @Has(() => ID, 'The tenant that it is for.') tenantId!: string;
  @Has(() => String, 'Such as `invoice.paid`.') type!: string;
  @MayHave(() => String, 'As given when publishing.') idempotencyKey?: string;
  @MayHave(() => String, 'As given when publishing.') orderingKey?: string;
  @Has(() => String, 'Why it was refused, and what to change.') reason!: string;
  @Has(() => Date, 'When it was written to the outbox.') createdAt!: Date;
  @Has(() => Date, 'When it was last refused.') refusedAt!: Date;
}

export const RefusedEventConnection = connectionOf('RefusedEvent', RefusedEventType);

@InputType({ description: 'Narrows the refused events.' })
export class RefusedEventFilter extends LogFilter {
  @MayHave(() => String, 'Only those of exactly this type.') type?: string | null;
}
