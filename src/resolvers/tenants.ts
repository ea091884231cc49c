import { Args, Ctx, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import { IdOf, MayTake, Takes } from '../schema/fields.ts';
import { PageArgs } from '../schema/paging.ts';
import { PolicyType } from '../schema/policy.ts';
import { TenantConnection, TenantFilter, TenantInput, TenantType } from '../schema/tenant.ts';
import type { Call } from '../services/call.ts';
import type { Policy } from '../services/policies.ts';
import { eraseTenant, saveTenant } from '../services/tenant-changes.ts';
import { findTenant, listTenants, type Tenant } from '../services/tenants.ts';
import { Changes, Finds, Gives, Reads } from './operations.ts';

@Resolver(() => TenantType)
export class TenantResolver {
  @Finds('ADMIN', () => TenantType, 'One tenant. Null before its first use, and once it has been erased.')
  tenant(@Ctx() call: Call, @IdOf('tenant') id: string): Promise<Tenant | null> {
    return findTenant(call, id.trim());
  }

  @Reads('ADMIN', () => TenantConnection, 'Tenants, newest first.')
  tenants(
    @Ctx() call: Call,
    @MayTake('filter', () => TenantFilter, 'Narrows the list.') filter: TenantFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Tenant>> {
    return listTenants(call, { ...page, filter });
  }

  @Changes('ADMIN', () => TenantType, 'Makes a tenant or changes its settings. `assignPolicy` sets its policy.')
  saveTenant(
    @Ctx() call: Call,
    @IdOf('tenant') id: string,
    @Takes('input', () => TenantInput, 'The settings to change.') input: TenantInput,
  ): Promise<Tenant> {
    return saveTenant(call, id, input);
  }

  @Changes(
    'ADMIN',
    () => TenantType,
    "Stops a tenant's keys and webhooks at once, and then removes it with all its data. This cannot be undone.",
  )
  eraseTenant(@Ctx() call: Call, @IdOf('tenant') id: string): Promise<Tenant> {
    return eraseTenant(call, id);
  }

  @Gives(() => PolicyType, "The policy for its webhooks that have none: the tenant's own, else the default.")
  policy(@Ctx() { core }: Call, @Root() tenant: Tenant): Policy {
    return core.policies.inForce(null, tenant);
  }
}
