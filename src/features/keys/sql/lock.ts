import type { Session } from '../../../db/database.ts';

/** Lets one process at a time install or make the admin key, until the transaction ends. */
export async function lockAdminKey(session: Session): Promise<void> {
  await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.admin_key'))`);
}
