import { Field, Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { RecoveryStatus } from '../entities/recovery.ts';
import { enumOf } from './enums.ts';
import { connectionOf } from './paging.ts';

const RecoveryStatusEnum = enumOf<RecoveryStatus>('RecoveryStatus', 'How far a recovery has come.', {
  RUNNING: 'It has more to queue.',
  DONE: 'Everything is queued. The deliveries go on under their policy.',
  CANCELLED: 'It was stopped. `cancelReason` says why.',
});

@InputType({ description: 'Which events to recover, and how fast.' })
export class RecoverInput {
  @Field(() => ID, { description: 'The webhook that has missed them.' })
  webhookId!: string;

  @Field(() => Date, { description: 'Only events published at or after this time.' })
  since!: Date;

  @Field(() => Date, {
    description: 'Only events published before this time. Default: when the webhook is enabled.',
    nullable: true,
  })
  until?: Date | null;

  @Field(() => Float, {
    description: 'The most events a second, held ones included. Default: as fast as the webhook takes them.',
    nullable: true,
  })
  ratePerSecond?: number | null;

  @Field(() => Boolean, {
    description: 'Also events from before the webhook was made. Default: false.',
    nullable: true,
  })
  backfill?: boolean | null;
}

@ObjectType({ description: 'What `recover` would send.' })
export class RecoveryPreview {
  @Field(() => Int, { description: 'How many events.' })
  total!: number;

  @Field(() => Boolean, { description: "True when there are so many that the webhook's filter was tried on a sample." })
  isEstimate!: boolean;
}

@ObjectType('Recovery', { description: 'The sending of everything that one webhook has missed in a range of time.' })
export class RecoveryType {
  @Field(() => ID, { description: 'Starts with `rec_`.' })
  id!: string;

  @Field(() => ID, { description: 'The tenant of its webhook.' })
  tenantId!: string;

  @Field(() => ID, { description: 'The id of its webhook.' })
  webhookId!: string;

  @Field(() => RecoveryStatusEnum, { description: 'How far it has come.' })
  status!: RecoveryStatus;

  @Field(() => Int, {
    description: 'How many events it has to send: the preview at first, and the true number once DONE.',
  })
  total!: number;

  @Field(() => Int, { description: 'How many of them it has handed to the senders.' })
  queued!: number;

  @Field(() => Date, { description: 'As given.' })
  since!: Date;

  @Field(() => Date, { description: 'As given.', nullable: true })
  until?: Date;

  @Field(() => Float, { description: 'As given.', nullable: true })
  ratePerSecond?: number;

  @Field(() => Boolean, { description: 'As given.' })
  backfill!: boolean;

  @Field(() => String, { description: 'Why it is CANCELLED.', nullable: true })
  cancelReason?: string;

  @Field(() => Date, { description: 'When it was asked for.' })
  createdAt!: Date;

  @Field(() => Date, { description: 'When it became DONE or CANCELLED.', nullable: true })
  finishedAt?: Date;
}

export const RecoveryConnection = connectionOf('Recovery', RecoveryType);

@InputType({ description: 'Narrows a list of recoveries.' })
export class RecoveryFilter {
  @Field(() => ID, { description: 'Only those of this tenant.', nullable: true })
  tenantId?: string | null;

  @Field(() => ID, { description: 'Only those of this webhook.', nullable: true })
  webhookId?: string | null;

  @Field(() => [RecoveryStatusEnum], { description: 'Only those with one of these.', nullable: true })
  status?: RecoveryStatus[] | null;
}
