import { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { lockTenant } from '../tenants/index.ts';
import { sumPatternChars } from './sql/pattern-size.ts';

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
  if ((await sumPatternChars(session, tenantId)) + addedChars <= MAX_TENANT_CHARS) return;
  throw new Refusal(
    'LIMIT_EXCEEDED',
    `subscribedEvents: a tenant's webhooks may have ${MAX_TENANT_CHARS} characters of types and patterns together. ` +
      'Replace lists of types with patterns such as "invoice.*", or delete a webhook.',
  );
}
