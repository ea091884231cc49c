import type { Session } from '../../../db/database.ts';

/** In order, so that two transactions cannot wait for each other. */
export async function insertNewTenants(session: Session, ids: string[]): Promise<void> {
  await session.query('insert into tenant (id) select unnest($1::text[]) order by 1 on conflict do nothing', [ids]);
}
