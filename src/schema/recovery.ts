import { ID, InputType, Int, Float, ObjectType } from 'type-graphql';
import type { RecoveryStatus } from '../entities/recovery.ts';
import { enumOf, Has, MayHave } from './fields.ts';
import { connectionOf } from './paging.ts';

const RecoveryStatusEnum = enumOf<RecoveryStatus>('RecoveryStatus', 'How far a recovery has come.', {
  RUNNING: 'It has more to queue.',
  DONE: 'Everything is queued. The deliveries go on under their policy.',
  CANCELLED: 'It was stopped. `cancelReason` says why.',
});

@InputType({ description: 'Which events to recover, and how fast.' })
export class RecoverInput {
  @Has(() => ID, 'The webhook that has missed them.') webhookId!: string;
  @Has(() => Date, 'Only events published at or after this time.') since!: Date;
  @MayHave(() => Date, 'Only events published before this time. Default: when the webhook is enabled.')
  until?: Date | null;
  @MayHave(() => Float, 'The most events a second, held ones included. Default: as fast as the webhook takes them.')
  ratePerSecond?: number | null;
  @MayHave(() => Boolean, 'Also events from before the webhook was made. Default: false.') backfill?: boolean | null;
}

@ObjectType({ description: 'What `recover` would send.' })
export class RecoveryPreview {
  @Has(() => Int, 'How many events.') total!: number;
  @Has(() => Boolean, "True when there are so many that the webhook's filter was tried on a sample.")
  isEstimate!: boolean;
}

@ObjectType('Recovery', { description: 'The sending of everything that one webhook has missed in a range of time.' })
export class RecoveryType {
  @Has(() => ID, 'Starts with `rec_`.') id!: string;
  @Has(() => ID, 'The tenant of its webhook.') tenantId!: string;
  @Has(() => ID, 'The id of its webhook.') webhookId!: string;
  @Has(() => RecoveryStatusEnum, 'How far it has come.') status!: RecoveryStatus;
  @Has(() => Int, 'How many events it has to send: the preview at first, and the true number once DONE.')
  total!: number;
  @Has(() => Int, 'How many of them it has handed to the senders.') queued!: number;
  @Has(() => Date, 'As given.') since!: Date;
  @MayHave(() => Date, 'As given.') until?: Date;
  @MayHave(() => Float, 'As given.') ratePerSecond?: number;
  @Has(() => Boolean, 'As given.') backfill!: boolean;
  @MayHave(() => String, 'Why it is CANCELLED.') cancelReason?: string;
  @Has(() => Date, 'When it was asked for.') createdAt!: Date;
  @MayHave(() => Date, 'When it became DONE or CANCELLED.') finishedAt?: Date;
}

export const RecoveryConnection = connectionOf('Recovery', RecoveryType);

@InputType({ description: 'Narrows a list of recoveries.' })
export class RecoveryFilter {
  @MayHave(() => ID, 'Only those of this tenant.') tenantId?: string | null;
  @MayHave(() => ID, 'Only those of this webhook.') webhookId?: string | null;
  @MayHave(() => [RecoveryStatusEnum], 'Only those with one of these.') status?: RecoveryStatus[] | null;
}
