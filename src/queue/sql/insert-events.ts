import type { Session } from '../../db/database.ts';
import { EVENT_COLUMNS, type EventRow } from '../../db/event-columns.ts';
import { Rowset } from '../../db/rowset.ts';

export interface DeliveryRow {
  id: string;
  tenantId: string;
  webhookId: string;
  eventId: string;
  eventType: string;
  /** Null unless the webhook is ordered. */
  key: string | null;
}

/** A tenant, with the revisions that its events were routed by. */
interface RoutedBy {
  id: string;
  revision: number;
  restrictionsRevision: number;
}

const tenants = new Rowset<RoutedBy>({ id: 'text', revision: 'bigint', restrictionsRevision: 'bigint' });
const events = new Rowset<EventRow>(EVENT_COLUMNS, tenants.next);
const deliveries = new Rowset<DeliveryRow>(
  { id: 'text', tenantId: 'text', webhookId: 'text', eventId: 'text', eventType: 'text', key: 'text' },
  events.next,
);

export const INSERT_EVENTS = {
  name: 'insert-events',
  text: `
    with routed as (
      select t.*, (select revision from tenant where id = t.id) as current from ${tenants.as('t')}
    ), stale as (
      select id from routed
      where revision <> coalesce(current, 0)
        or restrictions_revision <> (select restrictions_revision from setting where id = true)
    ), new_tenants as (
      insert into tenant (id) select id from routed where current is null and not exists (select from stale)
      on conflict do nothing
    ), new_events as (
      insert into event (${events.names}) select * from ${events.as('e')} where not exists (select from stale)
    ), planned as (
      select * from ${deliveries.as('d')} where not exists (select from stale)
    ), new_deliveries as (
      insert into delivery (id, tenant_id, webhook_id, event_id, event_type)
      select id, tenant_id, webhook_id, event_id, event_type from planned
    ), queued as (
      insert into due (delivery_id, webhook_id, event_id, key) select id, webhook_id, event_id, key from planned
    )
    select id from stale`,
};

/** Stores and queues everything, or nothing if a tenant's route has changed meanwhile. Returns those tenants. */
export async function insertEvents(
  session: Session,
  rows: { tenants: RoutedBy[]; events: EventRow[]; deliveries: DeliveryRow[] },
): Promise<string[]> {
  const stale = await session.query<{ id: string }>(INSERT_EVENTS, [
    ...tenants.values(rows.tenants),
    ...events.values(rows.events),
    ...deliveries.values(rows.deliveries),
  ]);
  return stale.map(({ id }) => id);
}
