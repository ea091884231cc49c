import { Field, Float, ID, InputType, Int, ObjectType } from 'type-graphql';

// Counts are Floats because a month's can be more than an Int holds.
@ObjectType()
abstract class Figures {
  @Field(() => Float, { description: 'Attempts that made a request.' })
  attempts!: number;

  @Field(() => Float, { description: 'Attempts that succeeded.' })
  delivered!: number;

  @Field(() => Float, { description: 'Attempts that made a request and failed.' })
  failedAttempts!: number;

  @Field(() => Float, { description: 'Deliveries that were given up or halted, even if they arrived later.' })
  failed!: number;

  @Field(() => Int, { description: 'The median latency, estimated from a histogram.', nullable: true })
  latencyP50Ms?: number;

  @Field(() => Int, { description: 'The latency that 95% stayed under, estimated from a histogram.', nullable: true })
  latencyP95Ms?: number;
}

@ObjectType({ description: 'The figures of one step of time.' })
class StatsStep extends Figures {
  @Field(() => Date, { description: 'When the step begins.' })
  at!: Date;
}

@ObjectType('Stats', {
  description: 'The figures of a range of time, widened to whole steps. They lag by a few seconds.',
})
export class StatsType extends Figures {
  @Field(() => Int, { description: 'The length of a step: minutes within the last six hours, else hours or a day.' })
  stepSeconds!: number;

  @Field(() => [StatsStep], { description: 'Every step, oldest first.' })
  series!: StatsStep[];
}

@InputType({ description: 'What to count.' })
export class StatsFilter {
  @Field(() => ID, { description: 'Only this tenant.', nullable: true })
  tenantId?: string | null;

  @Field(() => ID, { description: 'Only this webhook.', nullable: true })
  webhookId?: string | null;

  @Field(() => Date, { description: 'Default: 24 hours before `until`. Figures are kept for 90 days.', nullable: true })
  since?: Date | null;

  @Field(() => Date, { description: 'Default: now.', nullable: true })
  until?: Date | null;
}
