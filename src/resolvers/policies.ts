import { Ctx, Resolver, Root } from 'type-graphql';
import { MayTake, Takes } from '../schema/fields.ts';
import { PolicyType, ScheduledAttemptType } from '../schema/policy.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Call } from '../services/call.ts';
import { findPolicy, listPolicies, scheduleOf, type Policy, type ScheduledAttempt } from '../services/policies.ts';
import { Finds, Gives, Reads } from './operations.ts';

@Resolver(() => PolicyType)
export class PolicyResolver {
  @Finds('ADMIN', () => PolicyType, 'One policy, at its newest version.')
  policy(@Ctx() call: Call, @Takes('name', () => String, 'Its name.') name: string): Policy | null {
    return findPolicy(call, name);
  }

  @Reads('WEBHOOKS_READ', () => [PolicyType], 'Every policy for an admin; for other keys, those that are selectable.')
  policies(@Ctx() call: Call): Policy[] {
    return listPolicies(call);
  }

  @Gives(() => JSONText, 'Complete, with everything inherited filled in.', 'ADMIN')
  definition(@Root() policy: Policy): string {
    return JSON.stringify(policy.definition);
  }

  @Gives(() => [ScheduledAttemptType], 'The attempts made, before jitter, for a receiver that always answers 500.')
  schedule(
    @Root() policy: Policy,
    @MayTake('eventType', () => String, 'Applies the `byEventType` rule for this type.') eventType?: string | null,
  ): ScheduledAttempt[] {
    return scheduleOf(policy, eventType ?? undefined);
  }
}
