import { Field, InputType, ObjectType } from 'type-graphql';
import { JSONText } from './scalars.ts';

const SCHEMA = 'A JSON Schema that every payload of this type must fit when it is published.';
const RESTRICTED = 'The type and its events exist only for tenants whose `grantedEvents` match it.';
const DEPRECATED = 'Subscribers are told to move off it. It is still published and sent.';

@ObjectType('EventType', { description: 'An entry in the catalogue of event types.' })
export class CatalogEntry {
  @Field(() => String, { description: 'Such as `invoice.paid`.' })
  name!: string;

  @Field(() => String, { description: 'What it means, for those who subscribe.', nullable: true })
  description?: string;

  @Field(() => JSONText, { description: 'A typical payload.', nullable: true })
  example?: string;

  @Field(() => JSONText, { description: SCHEMA, nullable: true })
  schema?: string;

  @Field(() => Boolean, { description: RESTRICTED })
  restricted!: boolean;

  @Field(() => Boolean, { description: DEPRECATED })
  deprecated!: boolean;

  @Field(() => Date, { description: 'When it was last saved.' })
  updatedAt!: Date;
}

@InputType({ description: 'An event type to add or change. A field left out is kept, and null clears it.' })
export class SaveEventTypeInput {
  @Field(() => String, { description: 'Such as `invoice.paid`.' })
  name!: string;

  @Field(() => String, { description: 'What it means, for those who subscribe.', nullable: true })
  description?: string | null;

  @Field(() => JSONText, { description: 'A typical payload. It must fit the schema.', nullable: true })
  example?: string | null;

  @Field(() => JSONText, { description: SCHEMA, nullable: true })
  schema?: string | null;

  @Field(() => Boolean, { description: RESTRICTED, nullable: true })
  restricted?: boolean | null;

  @Field(() => Boolean, { description: DEPRECATED, nullable: true })
  deprecated?: boolean | null;
}
