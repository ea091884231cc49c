import type { Session } from '../../../db/database.ts';

/** Keeps the tenants from being deleted until the transaction ends. Gives those that are not already gone. */
export async function lockExistingTenants(session: Session, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await session.query<{ id: string }>('select id from tenant where id = any($1) for key share', [ids]);
  return new Set(rows.map(({ id }) => id));
}
