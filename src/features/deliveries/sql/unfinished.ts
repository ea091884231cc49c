import type { Session } from '../../../db/database.ts';

export async function countDue(session: Session, webhookId: string): Promise<number> {
  const [row] = await session.query<{ count: number }>('select count(*) from due where webhook_id = $1', [webhookId]);
  return row!.count;
}
