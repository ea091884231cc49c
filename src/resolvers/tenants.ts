import { Arg, Args, Authorized, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import type { Tenant } from '../entities/tenant.ts';
import { eraseTenant, findTenant, listTenants, saveTenant } from '../features/tenants/index.ts';
import type { Policy } from '../policies/index.ts';
import { PageArgs } from '../schema/paging.ts';
import { PolicyType } from '../schema/policy-store.ts';
import { TenantConnection, TenantFilter, TenantInput, TenantType } from '../schema/tenants.ts';
import type { Context } from './context.ts';

@Resolver(() => TenantType)
export class TenantResolver {
  @Authorized('ADMIN')
  @Query(() => TenantType, {
    description: 'One tenant. Null before its first use, and once it has been erased. Needs ADMIN.',
    nullable: true,
  })
  tenant(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the tenant.' }) id: string,
  ): Promise<Tenant | null> {
    return findTenant(context, id.trim());
  }

  @Authorized('ADMIN')
  @Query(() => TenantConnection, { description: 'Tenants, newest first. Needs ADMIN.' })
  tenants(
    @Ctx() context: Context,
    @Arg('filter', () => TenantFilter, { description: 'Narrows the list.', nullable: true })
    filter: TenantFilter | null,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<Tenant>> {
    return listTenants(context, { ...page, filter });
  }

  @Authorized('ADMIN')
  @Mutation(() => TenantType, {
    description: 'Makes a tenant or changes its settings. `assignPolicy` sets its policy. Needs ADMIN.',
  })
  saveTenant(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the tenant.' }) id: string,
    @Arg('input', () => TenantInput, { description: 'The settings to change.' }) input: TenantInput,
    @Arg('dryRun', () => Boolean, {
      description: 'Checks the input and gives the result, but stores nothing.',
      nullable: true,
    })
    dryRun?: boolean | null,
  ): Promise<Tenant> {
    return saveTenant(context, id, input, dryRun);
  }

  @Authorized('ADMIN')
  @Mutation(() => TenantType, {
    description:
      "Stops a tenant's keys and webhooks at once, and then removes it with all its data. This cannot be undone. Needs ADMIN.",
  })
  eraseTenant(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'The id of the tenant.' }) id: string,
  ): Promise<Tenant> {
    return eraseTenant(context, id);
  }

  @FieldResolver(() => PolicyType, {
    description: "The policy for its webhooks that have none: the tenant's own, else the default.",
  })
  policy(@Ctx() { deps }: Context, @Root() tenant: Tenant): Policy {
    return deps.policies.inForce(null, tenant);
  }
}
