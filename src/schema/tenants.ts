import { Field, ID, InputType, Int, ObjectType } from 'type-graphql';
import { OPERATOR_TENANT } from '../entities/tenant.ts';
import { connectionOf } from './paging.ts';

const NETWORKS = "Private CIDR ranges that its webhooks may reach, besides the server's.";
const GRANTS = 'The restricted event types that it may see and receive: exact types, or patterns with `*`.';
const CONCURRENCY = "Requests in flight to all its webhooks. Null: the server's limit.";

@ObjectType('Tenant', { description: 'One of your customers, with webhooks, events and keys of its own.' })
export class TenantType {
  @Field(() => ID, { description: `Your own id for it. \`${OPERATOR_TENANT}\` is the operator's tenant.` })
  id!: string;

  @Field(() => String, { description: 'A name for people.', nullable: true })
  name?: string;

  @Field(() => [String], { description: 'Where its notices are mailed.' })
  contacts!: string[];

  @Field(() => String, { description: 'The policy assigned to the tenant itself. Null: the default.', nullable: true })
  policyName?: string;

  @Field(() => [String], { description: NETWORKS })
  allowNetworks!: string[];

  @Field(() => Int, { description: CONCURRENCY, nullable: true })
  maxConcurrency?: number;

  @Field(() => [String], { description: GRANTS })
  grantedEvents!: string[];

  @Field(() => Date, {
    description: 'When `eraseTenant` was called. The tenant vanishes with the last of its data.',
    nullable: true,
  })
  erasingSince?: Date;

  @Field(() => Date, { description: 'When it was first used.' })
  createdAt!: Date;
}

export const TenantConnection = connectionOf('Tenant', TenantType);

@InputType({ description: "A tenant's settings. A field left out is kept, and null clears it." })
export class TenantInput {
  @Field(() => String, { description: 'A name for people.', nullable: true })
  name?: string | null;

  @Field(() => [String], { description: 'Up to five addresses for notices.', nullable: true })
  contacts?: string[] | null;

  @Field(() => [String], { description: NETWORKS, nullable: true })
  allowNetworks?: string[] | null;

  @Field(() => Int, { description: CONCURRENCY, nullable: true })
  maxConcurrency?: number | null;

  @Field(() => [String], { description: GRANTS, nullable: true })
  grantedEvents?: string[] | null;
}

@InputType({ description: 'Narrows a list of tenants.' })
export class TenantFilter {
  @Field(() => String, {
    description: 'Only those whose id or name contains this, in any letter case.',
    nullable: true,
  })
  search?: string | null;
}
