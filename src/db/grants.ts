import type { Session } from './database.ts';

// A type is withheld from a tenant when it is restricted, and none of the tenant's `grantedEvents` matches it. The
// arguments of the next two functions are SQL. While no type is restricted, each reads one empty index.

const RESTRICTED_TYPES = 'select name from event_type where restricted';

/** A subquery, for a statement that concerns one tenant. It runs once, however many rows are compared with it. */
export function typesWithheldFrom(tenantId: string): string {
  return `(${RESTRICTED_TYPES} and not is_granted(${tenantId}, name))`;
}

/** A condition, for rows of many tenants. */
export function isWithheldSql(type: string, tenantId: string): string {
  return `(${type} in (${RESTRICTED_TYPES}) and not is_granted(${tenantId}, ${type}))`;
}

/** Those of the types that are withheld from the tenant. */
export async function findWithheld(session: Session, tenantId: string, types: string[]): Promise<Set<string>> {
  const sql = `select type from unnest($2::text[]) type where ${isWithheldSql('type', '$1')}`;
  const rows = await session.query<{ type: string }>(sql, [tenantId, types]);
  return new Set(rows.map(({ type }) => type));
}

export async function isWithheld(session: Session, tenantId: string, type: string): Promise<boolean> {
  return (await findWithheld(session, tenantId, [type])).size > 0;
}
