import { Arg, Args, Authorized, Ctx, FieldResolver, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import type { PolicyVersion } from '../entities/policy-version.ts';
import {
  assignPolicy,
  definitionSchema,
  deletePolicy,
  draftPolicy,
  findPolicyVersion,
  listModules,
  listPolicies,
  listPolicyVersions,
  readPolicy,
  rollbackPolicy,
  savePolicy,
} from '../features/policy-store/index.ts';
import { scheduleOf, type Policy, type ScheduledAttempt } from '../policies/index.ts';
import { PageArgs } from '../schema/paging.ts';
import {
  AssignPolicyArgs,
  PolicyModuleType,
  PolicyType,
  PolicyVersionConnection,
  PolicyVersionType,
  SafeguardArgs,
  ScheduledAttemptType,
} from '../schema/policy-store.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Context } from './context.ts';

@Resolver(() => PolicyType)
export class PolicyResolver {
  @Authorized('ADMIN')
  @Query(() => PolicyType, { description: 'One policy, at its newest version. Needs ADMIN.', nullable: true })
  policy(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: 'Its name.' }) name: string,
  ): Promise<Policy | null> {
    return readPolicy(context, name);
  }

  @Authorized('WEBHOOKS_READ')
  @Query(() => [PolicyType], {
    description: 'Every policy for an admin; for other keys, those that are selectable. Needs WEBHOOKS_READ.',
  })
  policies(@Ctx() context: Context): Promise<Policy[]> {
    return listPolicies(context);
  }

  @Authorized('ADMIN')
  @Query(() => PolicyType, {
    description: 'Checks a definition, and gives the policy that saving it would make. Needs ADMIN.',
  })
  draftPolicy(
    @Ctx() context: Context,
    @Arg('definition', () => JSONText, { description: 'As `savePolicy` takes it.' }) definition: string,
    @Arg('name', () => String, {
      description: 'Also checks the name, and the policies that extend it.',
      nullable: true,
    })
    name?: string | null,
  ): Promise<Policy> {
    return draftPolicy(context, definition, name);
  }

  @Authorized('ADMIN')
  @Query(() => PolicyVersionConnection, {
    description: 'The versions of a policy, even a deleted one, newest first. Needs ADMIN.',
  })
  policyVersions(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: "The policy's name." }) name: string,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<PolicyVersion>> {
    return listPolicyVersions(context, name, page);
  }

  @Authorized('ADMIN')
  @Query(() => PolicyVersionType, {
    description: 'One version, such as a decision names. Needs ADMIN.',
    nullable: true,
  })
  policyVersion(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: "The policy's name." }) name: string,
    @Arg('version', () => Int, { description: 'From 1.' }) version: number,
  ): Promise<PolicyVersion | null> {
    return findPolicyVersion(context, name, version);
  }

  @Authorized('ADMIN')
  @Query(() => [PolicyModuleType], { description: "The built-in modules and the config file's. Needs ADMIN." })
  policyModules(@Ctx() context: Context): PolicyModuleType[] {
    return listModules(context);
  }

  @Authorized('ADMIN')
  @Query(() => JSONText, {
    description:
      'The JSON Schema of a definition. A slot shows only `use`; its module describes the rest. Needs ADMIN.',
  })
  policySchema(): string {
    return definitionSchema();
  }

  @Authorized('ADMIN')
  @FieldResolver(() => JSONText, { description: 'As it was written, before inheritance. Needs ADMIN.' })
  written(@Root() policy: Policy): string {
    return JSON.stringify(policy.written);
  }

  @Authorized('ADMIN')
  @FieldResolver(() => [String], {
    description: 'Why it does not work as written, such as a module that has left the config file. Needs ADMIN.',
  })
  problems(@Root() policy: Policy): readonly string[] {
    return policy.problems;
  }

  @Authorized('ADMIN')
  @FieldResolver(() => JSONText, { description: 'Complete, with everything inherited filled in. Needs ADMIN.' })
  definition(@Root() policy: Policy): string {
    return JSON.stringify(policy.definition);
  }

  @FieldResolver(() => [ScheduledAttemptType], {
    description: 'The attempts made, before jitter, for a failure that the policy retries.',
  })
  schedule(
    @Root() policy: Policy,
    @Arg('eventType', () => String, { description: 'Applies the `byEventType` rule for this type.', nullable: true })
    eventType?: string | null,
  ): ScheduledAttempt[] {
    return scheduleOf(policy, eventType ?? undefined);
  }

  @Authorized('ADMIN')
  @Mutation(() => PolicyType, {
    description: 'Creates the policy or its next version. Those that extend it change with it. Needs ADMIN.',
  })
  savePolicy(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: 'Up to 64 letters, digits, `.`, `_` or `-`.' }) name: string,
    @Arg('definition', () => JSONText, { description: 'What differs from the policy that it extends.' })
    definition: string,
    @Args(() => SafeguardArgs) safeguards: SafeguardArgs,
  ): Promise<Policy> {
    return savePolicy(context, name, definition, safeguards);
  }

  @Authorized('ADMIN')
  @Mutation(() => PolicyType, {
    description: 'Saves what an earlier version wrote as the next one, even after deletion. Needs ADMIN.',
  })
  rollbackPolicy(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: "The policy's name." }) name: string,
    @Arg('version', () => Int, { description: 'The version to go back to.' }) version: number,
    @Args(() => SafeguardArgs) safeguards: SafeguardArgs,
  ): Promise<Policy> {
    return rollbackPolicy(context, name, version, safeguards);
  }

  @Authorized('ADMIN')
  @Mutation(() => PolicyType, {
    description: 'Deletes a saved policy; CONFLICT while it is assigned or extended. Its versions stay. Needs ADMIN.',
  })
  deletePolicy(
    @Ctx() context: Context,
    @Arg('name', () => String, { description: "The policy's name." }) name: string,
  ): Promise<Policy> {
    return deletePolicy(context, name);
  }

  @Authorized('ADMIN')
  @Mutation(() => PolicyType, {
    description: "Sets a tenant's policy or the default, and returns the policy then in force there. Needs ADMIN.",
  })
  assignPolicy(@Ctx() context: Context, @Args(() => AssignPolicyArgs) assigning: AssignPolicyArgs): Promise<Policy> {
    return assignPolicy(context, assigning);
  }
}
