import type { Session } from '../../../db/database.ts';

/** Makes other writers of event types wait until the transaction ends. Readers go on. */
export async function lockEventTypes(session: Session): Promise<void> {
  await session.query('lock event_type in exclusive mode');
}
