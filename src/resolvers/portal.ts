import { Arg, Args, Authorized, Ctx, ID, Int, Mutation, Query, Resolver } from 'type-graphql';
import type { Page } from '../base/pages.ts';
import type { PortalAction, PortalSection } from '../base/portal.ts';
import {
  accessOf,
  createPortalLink,
  listPortalLinks,
  revokePortalLinks,
  type PortalAccess,
  type PortalLink,
} from '../features/portal/index.ts';
import { PageArgs } from '../schema/paging.ts';
import {
  PortalAccessConnection,
  PortalAccessType,
  PortalActionEnum,
  PortalLinkType,
  PortalSectionEnum,
} from '../schema/portal.ts';
import { Duration } from '../schema/scalars.ts';
import type { Context } from './context.ts';

@Resolver()
export class PortalResolver {
  @Authorized('WEBHOOKS_READ')
  @Mutation(() => PortalLinkType, {
    description:
      'Makes a link to the portal of one tenant. It can do no more than your key, and ends when your key does. Needs WEBHOOKS_READ.',
  })
  createPortalLink(
    @Ctx() context: Context,
    @Arg('tenantId', () => ID, { description: 'The id of the tenant.' }) tenantId: string,
    @Arg('expiresIn', () => Duration, { description: 'Up to 7 days. Default: 1 hour.', nullable: true })
    expiresInMs?: number | null,
    @Arg('readOnly', () => Boolean, { description: 'Must be true for a key without WEBHOOKS_WRITE.', nullable: true })
    readOnly?: boolean | null,
    @Arg('hide', () => [PortalSectionEnum], { description: 'Beside what the settings hide.', nullable: true })
    hide?: PortalSection[] | null,
    @Arg('allow', () => [PortalActionEnum], {
      description: 'All that it may change. Default: every action.',
      nullable: true,
    })
    allow?: PortalAction[] | null,
  ): Promise<PortalLink> {
    return createPortalLink(context, { tenantId, expiresInMs, readOnly, hide, allow });
  }

  @Authorized()
  @Query(() => PortalAccessType, {
    description: 'The portal link that makes this call. Null for any other key.',
    nullable: true,
  })
  portalAccess(@Ctx() { deps, caller }: Context): PortalAccess | null {
    return caller.makerId ? accessOf(deps, caller) : null;
  }

  @Authorized('ADMIN')
  @Query(() => PortalAccessConnection, { description: "A tenant's links that still work, newest first. Needs ADMIN." })
  portalLinks(
    @Ctx() context: Context,
    @Arg('tenantId', () => ID, { description: 'The id of the tenant.' }) tenantId: string,
    @Args(() => PageArgs) page: PageArgs,
  ): Promise<Page<PortalAccess>> {
    return listPortalLinks(context, tenantId, page);
  }

  @Authorized('ADMIN')
  @Mutation(() => Int, {
    description: 'Ends all the links of a tenant, and their subscriptions. Returns how many. Needs ADMIN.',
  })
  revokePortalLinks(
    @Ctx() context: Context,
    @Arg('tenantId', () => ID, { description: 'The id of the tenant.' }) tenantId: string,
  ): Promise<number> {
    return revokePortalLinks(context, tenantId);
  }
}
