import { ArgsType, Field, Float, ID, Int, ObjectType } from 'type-graphql';
import type { PolicySource, Slot } from '../policies/index.ts';
import { enumOf } from './enums.ts';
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
  @Field(() => String, { description: 'What it is assigned by.' })
  name!: string;

  @Field(() => Int, { description: 'From 1. It also rises when the policy inherits a change.' })
  version!: number;

  @Field(() => PolicySourceEnum, { description: 'Where it is defined.' })
  source!: PolicySource;

  @Field(() => Boolean, { description: 'Whether a key without ADMIN may choose it for a webhook.' })
  selectable!: boolean;
}

@ObjectType('ScheduledAttempt', { description: "One step of a policy's schedule." })
export class ScheduledAttemptType {
  @Field(() => Int, { description: 'From 1.' })
  number!: number;

  @Field(() => Float, { description: 'Since the attempt before; 0 for the first.' })
  delaySeconds!: number;

  @Field(() => Float, { description: 'Since the first attempt.' })
  elapsedSeconds!: number;
}

@ObjectType('PolicyVersion', { description: 'What a policy said under one number. It never changes.' })
export class PolicyVersionType {
  @Field(() => String, { description: "The policy's name." })
  name!: string;

  @Field(() => Int, { description: 'As decisions record it.' })
  version!: number;

  @Field(() => PolicySourceEnum, { description: 'Where it was defined.' })
  source!: PolicySource;

  @Field(() => JSONText, { description: 'Before inheritance.' })
  written!: string;

  @Field(() => JSONText, { description: 'Complete, with what it inherited at the time.' })
  definition!: string;

  @Field(() => String, {
    description: 'The name of the key that made it. Null if it came with a release or the config file.',
    nullable: true,
  })
  author?: string | null;

  @Field(() => ID, { description: 'The id of that key.', nullable: true })
  authorKeyId?: string | null;

  @Field(() => String, { description: 'How it came about, such as "Rolled back to version 2".' })
  cause!: string;

  @Field(() => Date, { description: 'When it was made.' })
  createdAt!: Date;
}

export const PolicyVersionConnection = connectionOf('PolicyVersion', PolicyVersionType);

@ObjectType('PolicyModule', { description: 'Code that a policy can name after `use`.' })
export class PolicyModuleType {
  @Field(() => String, { description: SLOT })
  slot!: Slot;

  @Field(() => String, { description: 'What a policy writes after `use`.' })
  name!: string;

  @Field(() => String, { description: 'What it does.', nullable: true })
  description?: string | null;

  @Field(() => Boolean, { description: 'False for one from the config file.' })
  isBuiltIn!: boolean;

  @Field(() => JSONText, { description: 'The JSON Schema of its options. A duration has the format `duration-text`.' })
  optionsSchema!: string;
}

@ArgsType()
export class SafeguardArgs {
  @Field(() => Int, {
    description: 'CONFLICT unless the policy is at this version; 0 for one that must not exist yet.',
    nullable: true,
  })
  expectedVersion?: number | null;

  @Field(() => Boolean, { description: CONFIRM_DELETION, nullable: true })
  confirmDeletion?: boolean | null;
}

@ArgsType()
export class AssignPolicyArgs {
  @Field(() => String, {
    description: "Null or left out: the tenant follows the default, or the default is the config's again.",
    nullable: true,
  })
  name?: string | null;

  @Field(() => ID, { description: 'The tenant, made on first use. Give this or `asDefault`.', nullable: true })
  tenantId?: string | null;

  @Field(() => Boolean, { description: 'For every tenant and webhook that has no policy of its own.', nullable: true })
  asDefault?: boolean | null;

  @Field(() => Boolean, { description: CONFIRM_DELETION, nullable: true })
  confirmDeletion?: boolean | null;
}
