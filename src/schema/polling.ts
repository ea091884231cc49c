import { Field, ID, ObjectType } from 'type-graphql';
import { WebhookType } from './webhooks.ts';

@ObjectType('Polling', { description: "How far a poll webhook's consumer has read." })
export class PollingType {
  @Field(() => Boolean, { description: 'False until `rotatePollToken` has issued one.' })
  hasToken!: boolean;

  @Field(() => Date, { description: 'When its latest poll began.', nullable: true })
  lastPolledAt?: Date | null;

  @Field(() => ID, { description: 'The last event that it has acknowledged, by giving a cursor.', nullable: true })
  lastEventId?: string | null;

  @Field(() => Date, { description: 'When that event was published.', nullable: true })
  lastEventAt?: Date | null;

  @Field(() => Date, { description: 'When a poll last found nothing unread. It is no further behind.', nullable: true })
  caughtUpAt?: Date | null;

  @Field(() => ID, {
    description: 'The latest event that was withheld since the filter could not decide.',
    nullable: true,
  })
  undecidedEventId?: string | null;

  @Field(() => String, { description: 'Why the filter could not decide on that event.', nullable: true })
  undecidedError?: string | null;
}

@ObjectType('PollToken', { description: 'A poll webhook with its new token.' })
export class PollTokenType {
  @Field(() => WebhookType, { description: 'The webhook.' })
  webhook!: WebhookType;

  @Field(() => String, { description: 'Good only for `GET /v1/poll`. It is shown only here.' })
  token!: string;
}
