import { Field, ID, InputType } from 'type-graphql';

@InputType({ description: 'Narrows the feed of events.' })
export class EventFeedFilter {
  @Field(() => ID, { description: 'Only those of this tenant.', nullable: true })
  tenantId?: string | null;

  @Field(() => String, { description: 'Only those of exactly this type.', nullable: true })
  type?: string | null;

  @Field(() => Date, { description: 'Only those published at or after this time.', nullable: true })
  since?: Date | null;
}
