import { Arg, Authorized, Ctx, ID, Mutation, Resolver } from 'type-graphql';
import { createPortalLink, type PortalLink } from '../features/portal/index.ts';
import { PortalLinkType } from '../schema/portal.ts';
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
  ): Promise<PortalLink> {
    return createPortalLink(context, { tenantId, expiresInMs, readOnly });
  }
}
