import type { Session } from '../../../db/database.ts';

/** Keeps the tenant from being deleted until the transaction ends. False if it is already gone. */
export async function lockTenantIfExists(session: Session, tenantId: string): Promise<boolean> {
  return (await session.query('select from tenant where id = $1 for key share', [tenantId])).length > 0;
}
