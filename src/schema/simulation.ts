import { Float, InputType, Int, ObjectType } from 'type-graphql';
import type { TimelineEntry } from '../policies/index.ts';
import { enumOf, Has, MayHave } from './fields.ts';
import { SLOT } from './policy.ts';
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
  @MayHave(() => JSONText, 'A draft, as `savePolicy` takes it.') definition?: string | null;
  @MayHave(() => String, 'An existing policy; or, with `definition`, the name that the draft would be saved under.')
  name?: string | null;
}

@InputType({ description: 'A policy and a scripted receiver.' })
export class SimulatePolicyInput extends PolicyOnTrial {
  @Has(() => String, 'How the receiver answers, such as `500 for two hours, then 200`.') script!: string;
  @MayHave(() => String, 'Default: `example.event`.') eventType?: string | null;
  @MayHave(() => Duration, 'The time between events. Left out: one event.') eventEvery?: number | null;
  @MayHave(() => Duration, "Default: the script's length and 10 days, or a year for one event.")
  duration?: number | null;
  @MayHave(() => Date, 'The date that modules and notices see at the start. Default: now.') startAt?: Date | null;
  @MayHave(() => Int, 'Turns jitter on.') seed?: number | null;
}

@ObjectType({ description: 'A module that could not decide, so that a safe default did.' })
export class ModuleFault {
  @Has(() => String, SLOT) slot!: string;
  @Has(() => String, 'Its name.') module!: string;
  @Has(() => String, 'What went wrong.') message!: string;
}

@ObjectType({ description: 'A simulated request.' })
class SimulatedAttempt {
  @Has(() => Int, 'From 1.') number!: number;
  @Has(() => Int, '0 when there was no HTTP response.') status!: number;
  @MayHave(() => String, 'A value of AttemptError; null for a success.') errorCode?: string | null;
  @Has(() => String, "The delivery's status afterwards: DELIVERED, ATTEMPTING or FAILED.") result!: string;
}

@ObjectType('TimelineEntry', { description: 'One thing that happened in a simulation.' })
class TimelineEntryType {
  @Has(() => Float, 'Since the first event.') elapsedMs!: number;
  @Has(() => TimelineKindEnum, 'What happened.') kind!: string;
  @Has(() => Int, 'Which event it concerns, from 1.') event!: number;
  @Has(() => String, 'The decision or the notice, in words.') message!: string;
  @MayHave(() => SimulatedAttempt, 'For an ATTEMPT.') attempt?: object | null;
  @MayHave(() => String, 'For a NOTICE: FAILING, DISABLED or RECOVERED.') noticeKind?: string | null;
}

@ObjectType({ description: 'Every event is delivered, failed, halted, skipped or still waiting.' })
class SimulationTotals {
  @Has(() => Int, 'Events published.') events!: number;
  @Has(() => Int, 'Requests made.') attempts!: number;
  @Has(() => Int, 'Notices sent.') notices!: number;
  @Has(() => Int, 'Events that got through.') delivered!: number;
  @Has(() => Int, 'Events given up after an attempt.') failed!: number;
  @Has(() => Int, 'Events given up because the webhook was disabled.') halted!: number;
  @Has(() => Int, 'Events that were never queued.') skipped!: number;
  @Has(() => Int, 'Events unfinished at the end.') waiting!: number;
}

@ObjectType('Simulation', { description: 'What a policy does with a scripted receiver.' })
export class SimulationType {
  @Has(() => [TimelineEntryType], 'In order of time; up to 500 entries of each kind.') timeline!: object[];
  @Has(() => Boolean, 'Whether entries were left out. The totals still count them.') isTruncated!: boolean;
  @Has(() => Boolean, 'Whether the run reached its limit on work before its end.') isCutShort!: boolean;
  @Has(() => Float, 'When the last thing happened.') elapsedMs!: number;
  @MayHave(() => Float, 'When the webhook was disabled.') disabledAtMs?: number | null;
  @Has(() => SimulationTotals, 'What became of the events.') totals!: object;
  @Has(() => [ModuleFault], 'The first of each module.') faults!: object[];
}
