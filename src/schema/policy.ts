import { ArgsType, Float, ID, Int, ObjectType } from 'type-graphql';
import type { PolicySource, Slot } from '../policies/index.ts';
import { enumOf, Has, MayHave } from './fields.ts';
import { connectionOf } from './paging.ts';
import { JSONText } from './scalars.ts';

const PolicySourceEnum = enumOf<PolicySource>('PolicySource', 'Where a policy is defined.', {
  PRESET: 'Built in, and read-only.',
  CONFIG: 'In the config file, and read-only over the API.',
  SAVED: 'By `savePolicy`.',
});

export const CONFIRM_DELETION =
  'Without it, a change that would make retention delete existing rows sooner is a CONFLICT that gives their count.';
export const SLOT = 'The key of a definition that it fills: backoff, responses, notify, disable or retention.';

@ObjectType('Policy', { description: 'The rules for retrying, notifying, disabling and keeping.' })
export class PolicyType {
  @Has(() => String, 'What it is assigned by.') name!: string;
  @Has(() => Int, 'From 1. It also rises when the policy inherits a change.') version!: number;
  @Has(() => PolicySourceEnum, 'Where it is defined.') source!: PolicySource;
  @Has(() => Boolean, 'Whether a key without ADMIN may choose it for a webhook.') selectable!: boolean;
}

@ObjectType('ScheduledAttempt', { description: "One step of a policy's schedule." })
export class ScheduledAttemptType {
  @Has(() => Int, 'From 1.') number!: number;
  @Has(() => Float, 'Since the attempt before; 0 for the first.') delaySeconds!: number;
  @Has(() => Float, 'Since the first attempt.') elapsedSeconds!: number;
}

@ObjectType('PolicyVersion', { description: 'What a policy said under one number. It never changes.' })
export class PolicyVersionType {
  @Has(() => String, "The policy's name.") name!: string;
  @Has(() => Int, 'As decisions record it.') version!: number;
  @Has(() => PolicySourceEnum, 'Where it was defined.') source!: PolicySource;
  @Has(() => JSONText, 'Before inheritance.') written!: string;
  @Has(() => JSONText, 'Complete, with what it inherited at the time.') definition!: string;
  @MayHave(() => String, 'The name of the key that made it. Null if it came with a release or the config file.')
  author?: string | null;
  @MayHave(() => ID, 'The id of that key.') authorKeyId?: string | null;
  @Has(() => String, 'How it came about, such as "Rolled back to version 2".') cause!: string;
  @Has(() => Date, 'When it was made.') createdAt!: Date;
}

export const PolicyVersionConnection = connectionOf('PolicyVersion', PolicyVersionType);

@ObjectType('PolicyModule', { description: 'Code that a policy can name after `use`.' })
export class PolicyModuleType {
  @Has(() => String, SLOT) slot!: Slot;
  @Has(() => String, 'What a policy writes after `use`.') name!: string;
  @MayHave(() => String, 'What it does.') description?: string | null;
  @Has(() => Boolean, 'False for one from the config file.') isBuiltIn!: boolean;
  @Has(() => JSONText, 'The JSON Schema of its options. A duration has the format `duration-text`.')
  optionsSchema!: string;
}

@ArgsType()
export class SafeguardArgs {
  @MayHave(() => Int, 'CONFLICT unless the policy is at this version; 0 for one that must not exist yet.')
  expectedVersion?: number | null;
  @MayHave(() => Boolean, CONFIRM_DELETION) confirmDeletion?: boolean | null;
}

@ArgsType()
export class AssignPolicyArgs {
  @MayHave(() => String, "Null or left out: the tenant follows the default, or the default is the config's again.")
  name?: string | null;
  @MayHave(() => ID, 'The tenant, made on first use. Give this or `asDefault`.') tenantId?: string | null;
  @MayHave(() => Boolean, 'For every tenant and webhook that has no policy of its own.') asDefault?: boolean | null;
  @MayHave(() => Boolean, CONFIRM_DELETION) confirmDeletion?: boolean | null;
}
