import { Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import { Has, MayHave } from './fields.ts';
import { ModuleFault, PolicyOnTrial } from './simulation.ts';

@InputType({ description: 'A policy, and the recorded attempts to put to it.' })
export class ReplayPolicyInput extends PolicyOnTrial {
  @Has(() => Date, 'Attempts that ended at or after this time.') since!: Date;
  @MayHave(() => Date, 'Attempts that ended before this time.') until?: Date | null;
  @MayHave(() => ID, 'Only those of this tenant.') tenantId?: string | null;
  @MayHave(() => ID, 'Only those to this webhook.') webhookId?: string | null;
  @MayHave(() => String, 'Only those that the policy of this name decided.') decidedBy?: string | null;
}

@ObjectType({ description: 'A recorded attempt at which the draft acts.' })
class ReplaySample {
  @Has(() => ID, 'Where it went.') webhookId!: string;
  @Has(() => ID, 'Its delivery.') deliveryId!: string;
  @Has(() => Int, 'From 1 within the cycle.') attemptNumber!: number;
  @Has(() => Float, 'When it ended, in milliseconds since 1970.') timeMs!: number;
  @Has(() => String, "The draft's decision in words.") reason!: string;
}

@ObjectType('ReplayFinding', { description: 'How often something would have happened.' })
class Finding {
  @Has(() => Int, 'How often.') count!: number;
  @Has(() => [ReplaySample], 'The first 20.') samples!: object[];
}

@ObjectType({ description: 'The notices that a draft sends.' })
class ReplayNotices {
  @Has(() => Finding, 'That a webhook is failing.') failing!: object;
  @Has(() => Finding, 'That a webhook was disabled.') disabled!: object;
  @Has(() => Finding, 'That a webhook has recovered.') recovered!: object;
}

@ObjectType({ description: "The rows in the range that the draft's retention would have deleted by now." })
class ReplayDeletions {
  @Has(() => Int, 'Deliveries that ended in the range. An event goes with its last one.') deliveries!: number;
  @Has(() => Int, 'Attempts.') attempts!: number;
}

@ObjectType({ description: 'What a draft would have decided, from recorded answers only.' })
export class PolicyReplay {
  @Has(() => Int, 'Recorded requests that were looked at.') attempts!: number;
  @Has(() => Int, 'Those that the draft would not have made.') attemptsAvoided!: number;
  @Has(() => Finding, 'Deliveries that it gives up, and that in fact succeeded later.') givenUpButDelivered!: object;
  @Has(() => Finding, 'Deliveries that it gives up sooner, and that in fact failed too.') givenUpSooner!: object;
  @Has(() => Finding, 'Deliveries that it gives up, whose real end is not in the range.') givenUpUnfinished!: object;
  @Has(() => Finding, 'Deliveries that really failed and that it tries again.') keptTrying!: object;
  @Has(() => Finding, 'Times that it disables a webhook.') disabled!: object;
  @Has(() => Finding, 'Times that a policy really disabled a webhook, and it does not.') spared!: object;
  @Has(() => Finding, 'Real successes while it has their webhook disabled.') deliveredWhileDisabled!: object;
  @Has(() => ReplayNotices, 'The notices that it sends.') notices!: object;
  @Has(() => ReplayDeletions, 'What its retention would delete.') deleted!: object;
  @Has(() => [ModuleFault], 'The first of each module.') faults!: object[];
  @MayHave(() => Date, 'Set if the replay reached its limit on work: attempts from this time on were not looked at.')
  cutShortAt?: Date | null;
}
