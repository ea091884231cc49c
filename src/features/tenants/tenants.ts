import { In } from 'typeorm';
import {
  batched,
  inOrderOf,
  isVisibleTo,
  list,
  type Listing,
  type ListRequest,
  type RequestContext,
} from '../../api/index.ts';
import type { Page } from '../../base/pages.ts';
import type { Session } from '../../db/database.ts';
import { Tenant } from '../../entities/tenant.ts';
import { lockTenants, refuseErasing } from './locks.ts';

export interface TenantFilter {
  search?: string | null;
}

const listing: Listing<Tenant, TenantFilter> = {
  entity: Tenant,
  order: ['created_at', 'id'],
  tenantColumn: 'id',
  narrow(where, { search }) {
    // Always true. It is the condition that hides this list's index from the statements that publish and send.
    where.always(`created_at > 'epoch'`);
    where.given(`strpos(lower(concat(id, e'\\n', name) collate "default"), lower(?)) > 0`, search?.trim());
  },
};

export const findTenant = batched(async ({ deps, caller }, ids: readonly string[]) => {
  const visible = [...new Set(ids)].filter((tenantId) => isVisibleTo(caller, { tenantId }));
  return inOrderOf(ids, await deps.db.orm.findBy(Tenant, { id: In(visible) }));
});

export function listTenants(context: RequestContext, request: ListRequest<TenantFilter>): Promise<Page<Tenant>> {
  return list(context, listing, request);
}

/** Makes the tenant on first use, and locks it until the transaction ends. Refuses one that is being erased. */
export async function lockTenant(session: Session, id: string): Promise<Tenant> {
  const [tenant] = await lockTenants(session, [id]);
  return refuseErasing(tenant!);
}
