import { In } from 'typeorm';
import type { Session } from '../db/database.ts';
import { Tenant } from '../entities/tenant.ts';
import { batched, inOrderOf } from './batching.ts';
import { isVisibleTo } from './call.ts';

export const findTenant = batched(async ({ core, caller }, ids: readonly string[]) => {
  const visible = [...new Set(ids)].filter((tenantId) => isVisibleTo(caller, { tenantId }));
  return inOrderOf(ids, await core.db.orm.findBy(Tenant, { id: In(visible) }));
});

/** Makes the tenant on first use, and locks it until the transaction ends. */
export async function lockTenant(session: Session, id: string): Promise<Tenant> {
  await session.query('insert into tenant (id) values ($1) on conflict do nothing', [id]);
  return session.orm.findOneOrFail(Tenant, { where: { id }, lock: { mode: 'for_no_key_update' } });
}
