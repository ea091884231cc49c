import { In } from 'typeorm';
import { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import { Tenant } from '../../entities/tenant.ts';
import { insertNewTenants } from './sql/new-tenants.ts';

export function findTenants({ orm }: Session, ids: string[]): Promise<Tenant[]> {
  return orm.findBy(Tenant, { id: In(ids) });
}

/** Makes the tenants on first use, and locks them until the transaction ends. `ids` must be distinct. */
export async function lockTenants(session: Session, ids: string[]): Promise<Tenant[]> {
  await insertNewTenants(session, ids);
  const tenants = await session.orm.find(Tenant, {
    where: { id: In(ids) },
    order: { id: 'ASC' },
    lock: { mode: 'for_no_key_update' },
  });
  // One is missing if its erasure ended between the two statements.
  return tenants.length === ids.length ? tenants : lockTenants(session, ids);
}

export function refuseErasing(tenant: Tenant): Tenant {
  if (!tenant.erasingSince) return tenant;
  const name = JSON.stringify(tenant.id);
  throw new Refusal('CONFLICT', `The tenant ${name} is being erased. Use its id again when it has gone.`);
}
