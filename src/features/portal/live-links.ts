import { IsNull, MoreThan, Not } from 'typeorm';
import { list } from '../../api/index.ts';
import type { Page, PageRequest } from '../../base/pages.ts';
import { checkTenantId } from '../../base/text.ts';
import type { Conditions } from '../../db/conditions.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { audit } from '../audit/index.ts';
import type { KeyContext } from '../keys/index.ts';
import { accessOf, type PortalAccess } from './access.ts';
import type { PortalContext } from './deps.ts';

/** The tenant's links that still work. */
export async function listPortalLinks(
  context: PortalContext,
  tenantId: string,
  request: PageRequest,
): Promise<Page<PortalAccess>> {
  const narrow = (where: Conditions): void =>
    void where
      .given('tenant_id = ?', checkTenantId('tenantId', tenantId))
      .given('maker_id is not null and revoked_at is null and expires_at > ?', new Date(context.deps.clock.now()));
  const page = await list(context, { entity: ApiKey, narrow }, request);
  return { ...page, nodes: page.nodes.map((link) => accessOf(context.deps, link)) };
}

/** Ends every link of the tenant, and returns how many there were. */
export async function revokePortalLinks(context: KeyContext, requestedTenantId: string): Promise<number> {
  const { deps } = context;
  const tenantId = checkTenantId('tenantId', requestedTenantId);
  const count = await deps.db.transaction(async (session) => {
    const revokedAt = new Date(deps.clock.now());
    const live = { tenantId, makerId: Not(IsNull()), revokedAt: IsNull(), expiresAt: MoreThan(revokedAt) };
    const { affected = 0 } = await session.orm.update(ApiKey, live, { revokedAt });
    await audit(context, session, 'revokePortalLinks', { id: tenantId, tenantId }, { count: affected });
    return affected;
  });
  deps.keyCache.clear();
  return count;
}
