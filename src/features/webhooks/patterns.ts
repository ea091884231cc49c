import { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { lockTenant } from '../tenants/index.ts';

/** Each process keeps all the patterns of a tenant in memory to route its events. */
const MAX_TENANT_CHARS = 16_000_000;
/** Lists this short are bounded well enough by the number of webhooks, so they cost no query. */
const UNCOUNTED_CHARS = 2000;

/** Refuses patterns that take the tenant past its limit. A list that does not grow always passes. */
export async function checkRoomForPatterns(
  session: Session,
  tenantId: string,
  patterns: string[] = [],
  current?: Webhook,
): Promise<void> {
  const chars = patterns.join('').length;
  const addedChars = chars - (current?.subscribedEvents.join('').length ?? 0);
  if (chars <= UNCOUNTED_CHARS || addedChars <= 0) return;
  await lockTenant(session, tenantId);
  const [stored] = await session.query<{ chars: number | null }>(
    `select sum(octet_length(array_to_string(subscribed_events, ''))) as chars
     from webhook where tenant_id = $1 and deleted_at is null`,
    [tenantId],
  );
  if ((stored!.chars ?? 0) + addedChars <= MAX_TENANT_CHARS) return;
  throw new Refusal(
    'LIMIT_EXCEEDED',
    `subscribedEvents: a tenant's webhooks may have ${MAX_TENANT_CHARS} characters of types and patterns together. ` +
      'Replace lists of types with patterns such as "invoice.*", or delete a webhook.',
  );
}
