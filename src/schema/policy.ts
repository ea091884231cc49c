import { Float, Int, ObjectType } from 'type-graphql';
import { Has } from './fields.ts';

@ObjectType('Policy', { description: 'The rules for retrying, notifying, disabling and keeping.' })
export class PolicyType {
  @Has(() => String, 'What it is assigned by.') name!: string;
  @Has(() => Int, 'From 1.') version!: number;
  @Has(() => Boolean, 'Whether a key without ADMIN may choose it for a webhook.') selectable!: boolean;
}

@ObjectType('ScheduledAttempt', { description: "One step of a policy's schedule." })
export class ScheduledAttemptType {
  @Has(() => Int, 'From 1.') number!: number;
  @Has(() => Float, 'Since the attempt before; 0 for the first.') delaySeconds!: number;
  @Has(() => Float, 'Since the first attempt.') elapsedSeconds!: number;
}
