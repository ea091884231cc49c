import { Field, ID, Int, ObjectType } from 'type-graphql';
import type { UpsertOutcome } from '../entities/webhook.ts';
import { enumOf } from './enums.ts';
import { WebhookType } from './webhooks.ts';

const UpsertOutcomeEnum = enumOf<UpsertOutcome>('UpsertOutcome', 'What an upsert makes of one input.', {
  CREATED: 'There was no such webhook.',
  UPDATED: 'There was one, and it differed.',
  UNCHANGED: 'There was one, and nothing differed.',
  REFUSED: 'The input has an error. Only `upsertWebhooks` answers this.',
});

@ObjectType()
abstract class Upserted {
  @Field(() => UpsertOutcomeEnum, { description: 'What became of the input, or would have.' })
  outcome!: UpsertOutcome;

  @Field(() => [String], { description: 'The fields of the input that differed. Empty unless UPDATED.' })
  changedFields!: string[];

  @Field(() => String, { description: 'The signing secret, if this call made the webhook.', nullable: true })
  secret?: string | null;
}

@ObjectType('UpsertedWebhook', { description: 'A webhook, and what an upsert did to it.' })
export class UpsertedWebhookType extends Upserted {
  @Field(() => WebhookType, { description: 'The webhook as it is now.' })
  webhook!: WebhookType;
}

@ObjectType({ description: 'Why an input was refused.' })
class UpsertError {
  @Field(() => String, { description: 'As in `extensions.code` of an error, such as BAD_USER_INPUT.' })
  code!: string;

  @Field(() => String, { description: 'The field, the cause and the cure.' })
  message!: string;
}

@ObjectType({ description: 'The result for one input of `upsertWebhooks`.' })
class UpsertResult extends Upserted {
  @Field(() => ID, { description: 'Null if it was refused, or is new and was not made.', nullable: true })
  webhookId?: string | null;

  @Field(() => Int, { description: 'If CREATED, how many more webhooks its tenant may then have.', nullable: true })
  roomLeft?: number | null;

  @Field(() => UpsertError, { description: 'Set if it was refused.', nullable: true })
  error?: UpsertError | null;
}

@ObjectType('UpsertReport', { description: 'What `upsertWebhooks` did, or would have done.' })
export class UpsertReportType {
  @Field(() => Boolean, { description: 'False after a dry run, or if any input was refused: then nothing changed.' })
  applied!: boolean;

  @Field(() => [UpsertResult], { description: 'One for each input, in their order.' })
  results!: UpsertResult[];
}
