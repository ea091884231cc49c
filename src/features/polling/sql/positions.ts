import type { Session } from '../../../db/database.ts';

/** For each of the tenants that has events in the range, the position of its last. */
export async function lastPositions(
  session: Session,
  tenantIds: string[],
  { after, upTo }: { after: number; upTo: number },
): Promise<Map<string, number>> {
  // `|| ''` keeps the planner to the range, which is short, and from the tenants' whole history.
  const rows = await session.query<{ tenantId: string; position: number }>(
    `select tenant_id as "tenantId", max(position) as position from event
     where position > 0 and position > $2 and position <= $3 and tenant_id || '' = any($1) group by tenant_id`,
    [tenantIds, after, upTo],
  );
  return new Map(rows.map(({ tenantId, position }) => [tenantId, position]));
}

export async function positionOfEvent(session: Session, id: string): Promise<number | undefined> {
  return (await session.query<{ position: number }>('select position from event where id = $1', [id]))[0]?.position;
}
