import type { Session } from '../../../db/database.ts';
import type { DisabledBy } from '../../../entities/webhook.ts';

/** A webhook that is already disabled keeps its `disabled_at`, the time since which its deliveries have been held. */
export async function setDisabled(
  session: Session,
  webhookId: string,
  { at, by, reason }: { at: Date; by: DisabledBy; reason: string },
): Promise<void> {
  await session.query(
    'update webhook set disabled_at = coalesce(disabled_at, $2), disabled_by = $3, disabled_reason = $4 where id = $1',
    [webhookId, at, by, reason],
  );
}

export async function setDeleted(session: Session, webhookId: string, at: Date): Promise<void> {
  await session.query('update webhook set deleted_at = $2 where id = $1 and deleted_at is null', [webhookId, at]);
}
