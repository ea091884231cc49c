import { Ctx, Resolver } from 'type-graphql';
import { IdOf, MayTake } from '../schema/fields.ts';
import { PortalLinkType } from '../schema/portal.ts';
import { Duration } from '../schema/scalars.ts';
import type { Call } from '../services/call.ts';
import { createPortalLink, type PortalLink } from '../services/portal.ts';
import { Changes } from './operations.ts';

@Resolver()
export class PortalResolver {
  @Changes(
    'WEBHOOKS_READ',
    () => PortalLinkType,
    'Makes a link to the portal of one tenant. It can do no more than your key, and ends when your key does.',
  )
  createPortalLink(
    @Ctx() call: Call,
    @IdOf('tenant', 'tenantId') tenantId: string,
    @MayTake('expiresIn', () => Duration, 'Up to 7 days. Default: 1 hour.') expiresInMs?: number | null,
    @MayTake('readOnly', () => Boolean, 'Must be true for a key without WEBHOOKS_WRITE.') readOnly?: boolean | null,
  ): Promise<PortalLink> {
    return createPortalLink(call, { tenantId, expiresInMs, readOnly });
  }
}
