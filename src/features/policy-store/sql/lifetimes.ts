import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import type { Assignment } from './policies.ts';

/** How long a webhook's deliveries of one status, or a tenant's events, are kept. Infinity is forever. */
export interface Lifetime extends Pick<Assignment, 'tenantId' | 'webhookId'> {
  status: 'DELIVERED' | 'FAILED' | null;
  keepMs: number;
}

const COLUMNS = [
  { status: 'DELIVERED', table: 'webhook_sweep', column: 'delivered_ms' },
  { status: 'FAILED', table: 'webhook_sweep', column: 'failed_ms' },
  { status: null, table: 'tenant_sweep', column: 'event_ms' },
] as const;

/** Every webhook and tenant, or only those that lack a recorded lifetime. */
export function readAllOwners(session: Session, which: 'all' | 'unrecorded'): Promise<OwnerPolicy[]> {
  const only = (condition: string): string => (which === 'all' ? '' : `where ${condition}`);
  return session.query(
    `${OWNERS.webhook} ${only('delivered_ms is null or failed_ms is null')}
     union all ${OWNERS.tenant} ${only('event_ms is null')}`,
  );
}

const rows = new Rowset<{ id: string; ms: string }>({ id: 'text', ms: 'text' });

/** When the given lifetime replaces the recorded one. */
const REPLACES = {
  always: () => 'true',
  ifLonger: (column: string) => `coalesce(${column} < ms::float8, true)`,
  ifUnrecorded: (column: string) => `${column} is null`,
};

/** Also wakes the sweeps of the owners that it changes. */
export async function saveLifetimes(
  session: Session,
  lifetimes: Lifetime[],
  when: keyof typeof REPLACES,
): Promise<void> {
  for (const { status, table, column } of COLUMNS) {
    const given = lifetimes
      .filter((lifetime) => lifetime.status === status)
      .map(({ tenantId, webhookId, keepMs }) => ({ id: webhookId ?? tenantId, ms: String(keepMs) }));
    if (given.length === 0) continue;
    await session.query(
      `update ${table} s set ${column} = ms::float8, next_at = default from ${rows.as('l')}
       where s.id = l.id and ${REPLACES[when](column)}`,
      rows.values(given),
    );
  }
}

/** Selects webhooks or tenants with their policies and recorded lifetimes. A WHERE clause may be appended. */
export const OWNERS = {
  webhook: `
    select s.id, s.id as "webhookId", policy_name as "webhookPolicy", deleted_at as "deletedAt", tenant_id as "tenantId",
      (select policy_name from tenant where id = tenant_id) as "tenantPolicy", delivered_ms as "deliveredMs",
      failed_ms as "failedMs", (select event_ms from tenant_sweep where id = tenant_id) as "eventMs"
    from webhook_sweep s, lateral (select * from webhook where id = s.id limit 1) w`,
  tenant: `
    select id, null as "webhookId", null as "webhookPolicy", null as "deletedAt", id as "tenantId",
      (select policy_name from tenant where id = s.id) as "tenantPolicy", null as "deliveredMs", null as "failedMs",
      event_ms as "eventMs"
    from tenant_sweep s`,
};

export interface OwnerPolicy extends Assignment {
  id: string;
  deletedAt: Date | null;
  /** The recorded lifetimes. A webhook has that of its tenant's events too. */
  deliveredMs: number | null;
  failedMs: number | null;
  eventMs: number | null;
}
