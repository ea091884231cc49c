import { HardLimit } from '../../base/hard-limit.ts';
import type { Session } from '../../db/database.ts';
import { lockTenant } from '../tenants/index.ts';
import { sumPatternChars } from './sql/pattern-size.ts';

/** Each process keeps all the patterns of a tenant in memory to route its events. */
const MAX_TENANT_CHARS = 16_000_000;
/** Lists this short are bounded well enough by the number of webhooks, so they cost no query. */
const UNCOUNTED_CHARS = 2000;

/** Counts the patterns that one transaction adds to each tenant. */
export class PatternLimit {
  private readonly charsByTenant = new Map<string, number>();

  constructor(private readonly session: Session) {}

  /** Refuses patterns that take the tenant past its limit. A list that does not grow always passes. */
  async add(tenantId: string, patterns: string[] = [], replaced: string[] = []): Promise<void> {
    const chars = patterns.join('').length;
    const addedChars = chars - replaced.join('').length;
    if (chars <= UNCOUNTED_CHARS || addedChars <= 0) return;
    const totalChars = (this.charsByTenant.get(tenantId) ?? (await this.readStored(tenantId))) + addedChars;
    if (totalChars > MAX_TENANT_CHARS) {
      throw new HardLimit(
        `subscribedEvents: a tenant's webhooks may have ${MAX_TENANT_CHARS} characters of types and patterns together. ` +
          'Replace lists of types with patterns such as "invoice.*", or delete a webhook.',
      );
    }
    this.charsByTenant.set(tenantId, totalChars);
  }

  private async readStored(tenantId: string): Promise<number> {
    await lockTenant(this.session, tenantId);
    const chars = await sumPatternChars(this.session, tenantId);
    this.charsByTenant.set(tenantId, chars);
    return chars;
  }
}
