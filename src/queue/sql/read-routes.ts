import { byId } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import type { Tenant } from '../../entities/tenant.ts';
import type { Webhook } from '../../entities/webhook.ts';

/** What routing needs of a tenant. One that does not exist yet is at revision 0. */
export type RoutedTenant = Pick<Tenant, 'id' | 'revision' | 'policyName'>;

/** What routing needs of a webhook. It is cached, so each must affect routing in `db/migrations/change-triggers.ts`. */
export interface Subscriber extends Pick<
  Webhook,
  'id' | 'tenantId' | 'filter' | 'policyName' | 'ordered' | 'disabledAt'
> {
  /** `subscribedEvents`, joined by spaces. One text is far quicker to read than an array, and smaller. */
  patterns: string;
  /** Null if it has none, which is quicker to read than an empty array. */
  channels: string[] | null;
}

/** Keeps the tenants' routing from changing until the transaction ends. */
export async function lockRoutedTenants(session: Session, ids: string[]): Promise<RoutedTenant[]> {
  const sql = 'select id, revision, policy_name as "policyName" from tenant where id = any($1) for share';
  const found = byId(await session.query<RoutedTenant>(sql, [ids]));
  return ids.map((id) => found.get(id) ?? { id, revision: 0, policyName: null });
}

/** Leaves out poll webhooks, which get no deliveries. */
export function readSubscribers(session: Session, tenantIds: string[]): Promise<Subscriber[]> {
  return session.query(
    `select id, tenant_id as "tenantId", array_to_string(subscribed_events, ' ') as patterns, filter,
       nullif(channels, '{}') as channels, policy_name as "policyName", ordered, disabled_at as "disabledAt"
     from webhook where tenant_id = any($1) and deleted_at is null and destination->>'use' is distinct from 'poll'`,
    [tenantIds],
  );
}
