import { Args, Ctx, Int, Resolver } from 'type-graphql';
import { Takes } from '../schema/fields.ts';
import { AssignPolicyArgs, PolicyType, SafeguardArgs } from '../schema/policy.ts';
import { JSONText } from '../schema/scalars.ts';
import type { Call } from '../services/call.ts';
import type { Policy } from '../services/policies.ts';
import { assignPolicy, deletePolicy, rollbackPolicy, savePolicy } from '../services/policy-changes.ts';
import { Changes } from './operations.ts';

@Resolver()
export class PolicyChangeResolver {
  @Changes('ADMIN', () => PolicyType, 'Creates the policy or its next version. Those that extend it change with it.')
  savePolicy(
    @Ctx() call: Call,
    @Takes('name', () => String, 'Up to 64 letters, digits, `.`, `_` or `-`.') name: string,
    @Takes('definition', () => JSONText, 'What differs from the policy that it extends.') definition: string,
    @Args(() => SafeguardArgs) safeguards: SafeguardArgs,
  ): Promise<Policy> {
    return savePolicy(call, name, definition, safeguards);
  }

  @Changes('ADMIN', () => PolicyType, 'Saves what an earlier version wrote as the next one, even after deletion.')
  rollbackPolicy(
    @Ctx() call: Call,
    @Takes('name', () => String, "The policy's name.") name: string,
    @Takes('version', () => Int, 'The version to go back to.') version: number,
    @Args(() => SafeguardArgs) safeguards: SafeguardArgs,
  ): Promise<Policy> {
    return rollbackPolicy(call, name, version, safeguards);
  }

  @Changes(
    'ADMIN',
    () => PolicyType,
    'Deletes a saved policy; CONFLICT while it is assigned or extended. Its versions stay.',
  )
  deletePolicy(@Ctx() call: Call, @Takes('name', () => String, "The policy's name.") name: string): Promise<Policy> {
    return deletePolicy(call, name);
  }

  @Changes(
    'ADMIN',
    () => PolicyType,
    "Sets a tenant's policy or the default, and returns the policy then in force there.",
  )
  assignPolicy(@Ctx() call: Call, @Args(() => AssignPolicyArgs) assigning: AssignPolicyArgs): Promise<Policy> {
    return assignPolicy(call, assigning);
  }
}
