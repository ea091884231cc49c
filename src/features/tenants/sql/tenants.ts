import type { Session } from '../../../db/database.ts';

export async function insertTenantIfNew(session: Session, id: string): Promise<void> {
  await session.query('insert into tenant (id) values ($1) on conflict do nothing', [id]);
}
