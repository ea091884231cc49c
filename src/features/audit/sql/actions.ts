import type { Session } from '../../../db/database.ts';

export async function readActions(session: Session): Promise<string[]> {
  const rows = await session.query<{ action: string }>('select distinct action from audit_entry order by action');
  return rows.map(({ action }) => action);
}
