import { Field, Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { TimelineEntry } from '../policies/index.ts';
import { enumOf } from './enums.ts';
import { SLOT } from './policy-store.ts';
import { Duration, JSONText } from './scalars.ts';

const TimelineKindEnum = enumOf<TimelineEntry['kind']>('TimelineKind', 'What happened in a simulation.', {
  ATTEMPT: 'A request was made.',
  NOTICE: 'A notice was sent.',
  DISABLED: 'The webhook was disabled.',
  HALTED: 'A delivery was ended without a request.',
  SKIPPED: 'An event was stored but not queued.',
});

@InputType()
export abstract class PolicyOnTrial {
  @Field(() => JSONText, { description: 'A draft, as `savePolicy` takes it.', nullable: true })
  definition?: string | null;

  @Field(() => String, {
    description: 'An existing policy; or, with `definition`, the name that the draft would be saved under.',
    nullable: true,
  })
  name?: string | null;
}

@InputType({ description: 'A policy and a scripted receiver.' })
export class SimulatePolicyInput extends PolicyOnTrial {
  @Field(() => String, { description: 'How the receiver answers, such as `500 for two hours, then 200`.' })
  script!: string;

  @Field(() => String, { description: 'Default: `example.event`.', nullable: true })
  eventType?: string | null;

  @Field(() => Duration, { description: 'The time between events. Left out: one event.', nullable: true })
  eventEvery?: number | null;

  @Field(() => Duration, {
    description: "Default: the script's length and 10 days, or a year for one event.",
    nullable: true,
  })
  duration?: number | null;

  @Field(() => Date, {
    description: 'The date that modules and notices see at the start. Default: now.',
    nullable: true,
  })
  startAt?: Date | null;

  @Field(() => Int, { description: 'Turns jitter on.', nullable: true })
  seed?: number | null;
}

@ObjectType({ description: 'A module that could not decide, so that a safe default did.' })
export class ModuleFault {
  @Field(() => String, { description: SLOT })
  slot!: string;

  @Field(() => String, { description: 'Its name.' })
  module!: string;

  @Field(() => String, { description: 'What went wrong.' })
  message!: string;
}

@ObjectType({ description: 'A simulated request.' })
class SimulatedAttempt {
  @Field(() => Int, { description: 'From 1.' })
  number!: number;

  @Field(() => Int, { description: '0 when there was no HTTP response.' })
  status!: number;

  @Field(() => String, { description: 'A value of AttemptError; null for a success.', nullable: true })
  errorCode?: string | null;

  @Field(() => String, { description: "The delivery's status afterwards: DELIVERED, ATTEMPTING or FAILED." })
  result!: string;
}

@ObjectType('TimelineEntry', { description: 'One thing that happened in a simulation.' })
class TimelineEntryType {
  @Field(() => Float, { description: 'Since the first event.' })
  elapsedMs!: number;

  @Field(() => TimelineKindEnum, { description: 'What happened.' })
  kind!: string;

  @Field(() => Int, { description: 'Which event it concerns, from 1.' })
  event!: number;

  @Field(() => String, { description: 'The decision or the notice, in words.' })
  message!: string;

  @Field(() => SimulatedAttempt, { description: 'For an ATTEMPT.', nullable: true })
  attempt?: object | null;

  @Field(() => String, { description: 'For a NOTICE: FAILING, DISABLED or RECOVERED.', nullable: true })
  noticeKind?: string | null;
}

@ObjectType({ description: 'Every event is delivered, failed, halted, skipped or still waiting.' })
class SimulationTotals {
  @Field(() => Int, { description: 'Events published.' })
  events!: number;

  @Field(() => Int, { description: 'Requests made.' })
  attempts!: number;

  @Field(() => Int, { description: 'Notices sent.' })
  notices!: number;

  @Field(() => Int, { description: 'Events that got through.' })
  delivered!: number;

  @Field(() => Int, { description: 'Events given up after an attempt.' })
  failed!: number;

  @Field(() => Int, { description: 'Events given up because the webhook was disabled.' })
  halted!: number;

  @Field(() => Int, { description: 'Events that were never queued.' })
  skipped!: number;

  @Field(() => Int, { description: 'Events unfinished at the end.' })
  waiting!: number;
}

@ObjectType('Simulation', { description: 'What a policy does with a scripted receiver.' })
export class SimulationType {
  @Field(() => [TimelineEntryType], { description: 'In order of time; up to 500 entries of each kind.' })
  timeline!: object[];

  @Field(() => Boolean, { description: 'Whether entries were left out. The totals still count them.' })
  isTruncated!: boolean;

  @Field(() => Boolean, { description: 'Whether the run reached its limit on work before its end.' })
  isCutShort!: boolean;

  @Field(() => Float, { description: 'When the last thing happened.' })
  elapsedMs!: number;

  @Field(() => Float, { description: 'When the webhook was disabled.', nullable: true })
  disabledAtMs?: number | null;

  @Field(() => SimulationTotals, { description: 'What became of the events.' })
  totals!: object;

  @Field(() => [ModuleFault], { description: 'The first of each module.' })
  faults!: object[];
}

@InputType({ description: 'A policy, and the recorded attempts to put to it.' })
export class ReplayPolicyInput extends PolicyOnTrial {
  @Field(() => Date, { description: 'Attempts that ended at or after this time.' })
  since!: Date;

  @Field(() => Date, { description: 'Attempts that ended before this time.', nullable: true })
  until?: Date | null;

  @Field(() => ID, { description: 'Only those of this tenant.', nullable: true })
  tenantId?: string | null;

  @Field(() => ID, { description: 'Only those to this webhook.', nullable: true })
  webhookId?: string | null;

  @Field(() => String, { description: 'Only those that the policy of this name decided.', nullable: true })
  decidedBy?: string | null;
}

@ObjectType({ description: 'A recorded attempt at which the draft acts.' })
class ReplaySample {
  @Field(() => ID, { description: 'Where it went.' })
  webhookId!: string;

  @Field(() => ID, { description: 'Its delivery.' })
  deliveryId!: string;

  @Field(() => Int, { description: 'From 1 within the cycle.' })
  attemptNumber!: number;

  @Field(() => Float, { description: 'When it ended, in milliseconds since 1970.' })
  timeMs!: number;

  @Field(() => String, { description: "The draft's decision in words." })
  reason!: string;
}

@ObjectType('ReplayFinding', { description: 'How often something would have happened.' })
class Finding {
  @Field(() => Int, { description: 'How often.' })
  count!: number;

  @Field(() => [ReplaySample], { description: 'The first 20.' })
  samples!: object[];
}

@ObjectType({ description: 'The notices that a draft sends.' })
class ReplayNotices {
  @Field(() => Finding, { description: 'That a webhook is failing.' })
  failing!: object;

  @Field(() => Finding, { description: 'That a webhook was disabled.' })
  disabled!: object;

  @Field(() => Finding, { description: 'That a webhook has recovered.' })
  recovered!: object;
}

@ObjectType({ description: "The rows in the range that the draft's retention would have deleted by now." })
class ReplayDeletions {
  @Field(() => Int, { description: 'Deliveries that ended in the range. An event goes with its last one.' })
  deliveries!: number;

  @Field(() => Int, { description: 'Attempts.' })
  attempts!: number;
}

@ObjectType({ description: 'What a draft would have decided, from recorded answers only.' })
export class PolicyReplay {
  @Field(() => Int, { description: 'Recorded requests that were looked at.' })
  attempts!: number;

  @Field(() => Int, { description: 'Those that the draft would not have made.' })
  attemptsAvoided!: number;

  @Field(() => Finding, { description: 'Deliveries that it gives up, and that in fact succeeded later.' })
  givenUpButDelivered!: object;

  @Field(() => Finding, { description: 'Deliveries that it gives up sooner, and that in fact failed too.' })
  givenUpSooner!: object;

  @Field(() => Finding, { description: 'Deliveries that it gives up, whose real end is not in the range.' })
  givenUpUnfinished!: object;

  @Field(() => Finding, { description: 'Deliveries that really failed and that it tries again.' })
  keptTrying!: object;

  @Field(() => Finding, { description: 'Times that it disables a webhook.' })
  disabled!: object;

  @Field(() => Finding, { description: 'Times that a policy really disabled a webhook, and it does not.' })
  spared!: object;

  @Field(() => Finding, { description: 'Real successes while it has their webhook disabled.' })
  deliveredWhileDisabled!: object;

  @Field(() => ReplayNotices, { description: 'The notices that it sends.' })
  notices!: object;

  @Field(() => ReplayDeletions, { description: 'What its retention would delete.' })
  deleted!: object;

  @Field(() => [ModuleFault], { description: 'The first of each module.' })
  faults!: object[];

  @Field(() => Date, {
    description: 'Set if the replay reached its limit on work: attempts from this time on were not looked at.',
    nullable: true,
  })
  cutShortAt?: Date | null;
}
