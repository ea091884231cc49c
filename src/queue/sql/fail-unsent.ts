import type { Session } from '../../db/database.ts';
import { Rowset } from '../../db/rowset.ts';
import type { DeliveryRow } from './insert-events.ts';

/** A new delivery that fails without a request. */
export interface UnsentDelivery extends Omit<DeliveryRow, 'key'> {
  errorCode: 'HALTED' | 'FILTER';
  reason: string;
  policyName: string;
  policyVersion: number;
}

const unsent = new Rowset<UnsentDelivery>(
  {
    id: 'text',
    tenantId: 'text',
    webhookId: 'text',
    eventId: 'text',
    eventType: 'text',
    errorCode: 'text',
    reason: 'text',
    policyName: 'text',
    policyVersion: 'integer',
  },
  2,
);

// The lock on each event keeps it from retention.
const INSERT_UNSENT = `
  with given as (
    select u.* from ${unsent.as('u')}, lateral (select from event where id = u.event_id for key share) e
  ), failed as (
    insert into delivery (id, tenant_id, webhook_id, event_id, event_type, failed_at)
    select id, tenant_id, webhook_id, event_id, event_type, $1 from given
  ), logged as (
    insert into attempt (delivery_id, tenant_id, webhook_id, cycle, number, is_halt, created_at, url,
      error_code, error, reason, policy_name, policy_version)
    select id, tenant_id, webhook_id, 1, 1, true, $1, coalesce((select url from webhook where id = webhook_id), ''),
      error_code, reason, reason, policy_name, policy_version
    from given
  )
  insert into halt_tally
  select webhook_id, count(*), min(reason), $1, $1 from given where error_code = 'HALTED' group by 1 order by 1
  on conflict (webhook_id) do update
  set halted = halt_tally.halted + excluded.halted, reason = excluded.reason, last_at = excluded.last_at`;

/** Stores the deliveries as failed, each with the log entry that says why. Halts count towards a summary notice. */
export async function insertUnsent(session: Session, deliveries: UnsentDelivery[], now: Date): Promise<void> {
  await session.query(INSERT_UNSENT, [now, ...unsent.values(deliveries)]);
}

/** Opens an incident for each webhook that has had none with its present filter after `since`. Returns their ids. */
export async function openFilterIncidents(
  session: Session,
  webhookIds: string[],
  { since, now }: { since: Date; now: Date },
): Promise<Set<string>> {
  const opened = await session.query<{ id: string }>(
    // The first condition spares an open incident's row from being locked, and the second settles a race.
    `insert into filter_incident as i
     select id, coalesce(filter, ''), $3 from webhook w
     where id = any($1) and (select i.filter = w.filter and since > $2 from filter_incident i where webhook_id = w.id) is not true
     order by id
     on conflict (webhook_id) do update set filter = excluded.filter, since = excluded.since
     where i.filter <> excluded.filter or i.since <= $2
     returning webhook_id as id`,
    [webhookIds, since, now],
  );
  return new Set(opened.map(({ id }) => id));
}

/** Those of the deliveries that failed because their filter could not decide, and have not been sent since. */
export function findUndecided(session: Session, deliveryIds: string[]): Promise<{ id: string; eventId: string }[]> {
  return session.query(
    `select id, event_id as "eventId" from delivery d
     where id = any($1) and cycle = 1 and attempt_count = 0
       and (select error_code = 'FILTER' from attempt where delivery_id = d.id and cycle = 1 and number = 1 and is_halt)`,
    [deliveryIds],
  );
}
