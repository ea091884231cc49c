import { ID, InputType, Int, ObjectType } from 'type-graphql';
import { OPERATOR_TENANT } from '../entities/tenant.ts';
import { Has, MayHave } from './fields.ts';
import { connectionOf } from './paging.ts';

const NETWORKS = "Private CIDR ranges that its webhooks may reach, besides the server's.";
const CONCURRENCY = "Requests in flight to all its webhooks. Null: the server's limit.";

@ObjectType('Tenant', { description: 'One of your customers, with webhooks, events and keys of its own.' })
export class TenantType {
  @Has(() => ID, `Your own id for it. \`${OPERATOR_TENANT}\` is the operator's tenant.`) id!: string;
  @MayHave(() => String, 'A name for people.') name?: string;
  @Has(() => [String], 'Where its notices are mailed.') contacts!: string[];
  @MayHave(() => String, 'The policy assigned to the tenant itself. Null: the default.') policyName?: string;
  @Has(() => [String], NETWORKS) allowNetworks!: string[];
  @MayHave(() => Int, CONCURRENCY) maxConcurrency?: number;
  @MayHave(() => Date, 'When `eraseTenant` was called. The tenant vanishes with the last of its data.')
  erasingSince?: Date;
  @Has(() => Date, 'When it was first used.') createdAt!: Date;
}

export const TenantConnection = connectionOf('Tenant', TenantType);

@InputType({ description: "A tenant's settings. A field left out is kept, and null clears it." })
export class TenantInput {
  @MayHave(() => String, 'A name for people.') name?: string | null;
  @MayHave(() => [String], 'Up to five addresses for notices.') contacts?: string[] | null;
  @MayHave(() => [String], NETWORKS) allowNetworks?: string[] | null;
  @MayHave(() => Int, CONCURRENCY) maxConcurrency?: number | null;
}

@InputType({ description: 'Narrows a list of tenants.' })
export class TenantFilter {
  @MayHave(() => String, 'Only those whose id or name contains this, in any letter case.') search?: string | null;
}
