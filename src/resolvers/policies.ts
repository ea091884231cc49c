import { Args, Ctx, Int, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { MayTake, Takes } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import {
  PolicyModuleType,
  PolicyType,
  PolicyVersionConnection,
  PolicyVersionType,
  ScheduledAttemptType,
} from '../schema/policy.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Call } from '../services/call.ts';
import {
  definitionSchema,
  draftPolicy,
  findPolicyVersion,
  listModules,
  listPolicies,
  listPolicyVersions,
  readPolicy,
  scheduleOf,
  type Policy,
  type PolicyVersion,
  type ScheduledAttempt,
} from '../services/policies.ts';
import { Finds, Gives, Reads } from './operations.ts';

@Resolver(() => PolicyType)
export class PolicyResolver {
  @Finds('ADMIN', () => PolicyType, 'One policy, at its newest version.')
  policy(@Ctx() call: Call, @Takes('name', () => String, 'Its name.') name: string): Promise<Policy | null> {
    return readPolicy(call, name);
  }

  @Reads('WEBHOOKS_READ', () => [PolicyType], 'Every policy for an admin; for other keys, those that are selectable.')
  policies(@Ctx() call: Call): Promise<Policy[]> {
    return listPolicies(call);
  }

  @Reads('ADMIN', () => PolicyType, 'Checks a definition, and gives the policy that saving it would make.')
  draftPolicy(
    @Ctx() call: Call,
    @Takes('definition', () => JSONText, 'As `savePolicy` takes it.') definition: string,
    @MayTake('name', () => String, 'Also checks the name, and the policies that extend it.') name?: string | null,
  ): Promise<Policy> {
    return draftPolicy(call, definition, name);
  }

  @Reads('ADMIN', () => PolicyVersionConnection, 'The versions of a policy, even a deleted one, newest first.')
  policyVersions(
    @Ctx() call: Call,
    @Takes('name', () => String, "The policy's name.") name: string,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<PolicyVersion>> {
    return listPolicyVersions(call, name, page);
  }

  @Finds('ADMIN', () => PolicyVersionType, 'One version, such as a decision names.')
  policyVersion(
    @Ctx() call: Call,
    @Takes('name', () => String, "The policy's name.") name: string,
    @Takes('version', () => Int, 'From 1.') version: number,
  ): Promise<PolicyVersion | null> {
    return findPolicyVersion(call, name, version);
  }

  @Reads('ADMIN', () => [PolicyModuleType], "The built-in modules and the config file's.")
  policyModules(@Ctx() call: Call): PolicyModuleType[] {
    return listModules(call);
  }

  @Reads(
    'ADMIN',
    () => JSONText,
    'The JSON Schema of a definition. A slot shows only `use`; its module describes the rest.',
  )
  policySchema(): string {
    return definitionSchema();
  }

  @Gives(() => JSONText, 'As it was written, before inheritance.', 'ADMIN')
  written(@Root() policy: Policy): string {
    return JSON.stringify(policy.written);
  }

  @Gives(() => [String], 'Why it does not work as written, such as a module that has left the config file.', 'ADMIN')
  problems(@Root() policy: Policy): readonly string[] {
    return policy.problems;
  }

  @Gives(() => JSONText, 'Complete, with everything inherited filled in.', 'ADMIN')
  definition(@Root() policy: Policy): string {
    return JSON.stringify(policy.definition);
  }

  @Gives(() => [ScheduledAttemptType], 'The attempts made, before jitter, for a failure that the policy retries.')
  schedule(
    @Root() policy: Policy,
    @MayTake('eventType', () => String, 'Applies the `byEventType` rule for this type.') eventType?: string | null,
  ): ScheduledAttempt[] {
    return scheduleOf(policy, eventType ?? undefined);
  }
}
