import { Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import { Has, MayHave } from './fields.ts';

// Counts are Floats because a month's can be more than an Int holds.
@ObjectType()
abstract class Figures {
  @Has(() => Float, 'Attempts that made a request.') attempts!: number;
  @Has(() => Float, 'Attempts that succeeded.') delivered!: number;
  @Has(() => Float, 'Attempts that made a request and failed.') failedAttempts!: number;
  @Has(() => Float, 'Deliveries that were given up or halted.') failed!: number;
  @MayHave(() => Int, 'The median latency, estimated from a histogram.') latencyP50Ms?: number;
  @MayHave(() => Int, 'The latency that 95% stayed under, estimated from a histogram.') latencyP95Ms?: number;
}

@ObjectType({ description: 'The figures of one step of time.' })
class StatsStep extends Figures {
  @Has(() => Date, 'When the step begins.') at!: Date;
}

@ObjectType('Stats', {
  description: 'The figures of a range of time, widened to whole steps. They lag by a few seconds.',
})
export class StatsType extends Figures {
  @Has(() => Int, 'The length of a step: minutes within the last six hours, else hours or a day.') stepSeconds!: number;
  @Has(() => [StatsStep], 'Every step, oldest first.') series!: StatsStep[];
}

@InputType({ description: 'What to count.' })
export class StatsFilter {
  @MayHave(() => ID, 'Only this tenant.') tenantId?: string | null;
  @MayHave(() => ID, 'Only this webhook.') webhookId?: string | null;
  @MayHave(() => Date, 'Default: 24 hours before `until`. Figures are kept for 90 days.') since?: Date | null;
  @MayHave(() => Date, 'Default: now.') until?: Date | null;
}
