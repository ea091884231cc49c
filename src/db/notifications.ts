import type { Session } from './database.ts';

/** For the few changes that no trigger announces. Sent on commit. */
export async function announce(session: Session, kind: 'webhook' | 'target' | 'workers', id = ''): Promise<void> {
  await session.query(`select pg_notify('hookwright_change', $1)`, [`${kind} ${id}`]);
}
