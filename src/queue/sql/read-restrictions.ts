import type { Session } from '../../db/database.ts';

/** The restricted event types, as of one revision of that set. */
export interface Restrictions {
  revision: number;
  types: Set<string>;
}

/** Gives `known` back if it still holds, so that all routes share one set. */
export async function readRestrictions(session: Session, known: Restrictions | null): Promise<Restrictions> {
  const [changed] = await session.query<{ revision: number; types: string[] }>(
    `select restrictions_revision as revision, array(select name from event_type where restricted) as types
     from setting where id = true and restrictions_revision is distinct from $1`,
    [known?.revision ?? null],
  );
  return changed ? { revision: changed.revision, types: new Set(changed.types) } : known!;
}

/** Each tenant's `grantedEvents`, by its id. */
export async function readGrants(session: Session, tenantIds: string[]): Promise<Map<string, string[]>> {
  const sql = 'select id, granted_events as grants from tenant where id = any($1)';
  const rows = await session.query<{ id: string; grants: string[] }>(sql, [tenantIds]);
  return new Map(rows.map(({ id, grants }) => [id, grants]));
}
