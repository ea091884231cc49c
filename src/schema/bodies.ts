import { Field, InputType, ObjectType } from 'type-graphql';
import { JSONText } from './scalars.ts';

@ObjectType('Envelope', { description: 'The name that each field of the envelope is sent under.' })
export class EnvelopeType {
  @Field(() => String, { description: "For the event's `messageId`, else its id. Null: left out.", nullable: true })
  id?: string;

  @Field(() => String, { description: "For the event's type. Null: left out.", nullable: true })
  type?: string;

  @Field(() => String, { description: 'For the time of publishing. Null: left out.', nullable: true })
  timestamp?: string;

  @Field(() => String, { description: 'For the payload.' })
  data!: string;
}

@InputType({ description: 'Names for the fields of the envelope. One that is not given has its standard name.' })
export class EnvelopeInput {
  @Field(() => String, { description: 'Default: `event_id`. Null leaves the field out.', nullable: true })
  id?: string | null;

  @Field(() => String, { description: 'Default: `type`. Null leaves the field out.', nullable: true })
  type?: string | null;

  @Field(() => String, { description: 'Default: `timestamp`. Null leaves the field out.', nullable: true })
  timestamp?: string | null;

  @Field(() => String, { description: 'Default: `data`. It cannot be left out.', nullable: true })
  data?: string | null;
}

@ObjectType({ description: 'What a transform makes of one event.' })
export class TransformResult {
  @Field(() => JSONText, { description: 'The body that would be sent. Null if the transform fails.', nullable: true })
  body?: string | null;

  @Field(() => String, { description: 'Why it fails. Such a delivery is FAILED until it is retried.', nullable: true })
  error?: string | null;
}

@ObjectType({ description: 'A transform that posts any event as a message to a chat service.' })
export class ReadyTransform {
  @Field(() => String, { description: '`slack`, `discord` or `teams`.' })
  name!: string;

  @Field(() => String, { description: "The service's name, for people." })
  title!: string;

  @Field(() => String, { description: 'Which URL of the service it is for.' })
  description!: string;

  @Field(() => String, { description: "The expression, to use as a webhook's `transform`." })
  transform!: string;
}
