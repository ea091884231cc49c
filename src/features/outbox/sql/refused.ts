import type { Session } from '../../../db/database.ts';
import { EVENT_COLUMN_NAMES, EVENT_COLUMNS } from '../../../db/event-columns.ts';
import { lockFairShare } from '../../../db/fair-share.ts';
import { Rowset } from '../../../db/rowset.ts';
import type { RefusedEvent } from '../../../entities/refused-event.ts';

export type RefusedRow = Required<Omit<RefusedEvent, 'createdAt' | 'refusedAt'>>;

interface Where {
  sql: string;
  values: unknown[];
}

const refused = new Rowset<RefusedRow>({ ...EVENT_COLUMNS, reason: 'text' });

export async function keepRefused(session: Session, rows: RefusedRow[], now: Date): Promise<void> {
  await session.query(
    `with tenants as (
       insert into tenant (id) select distinct unnest(${refused.array('tenantId')}) on conflict do nothing
     )
     insert into refused_event (${refused.names}, refused_at) select *, $${refused.next} from ${refused.as('r')}`,
    [...refused.values(rows), now],
  );
}

export type NewRefusal = Pick<RefusedEvent, 'id' | 'tenantId' | 'type' | 'refusedAt'>;

const UNANNOUNCED = lockFairShare({ table: 'refused_event', columns: 'id', waiting: 'not is_announced', order: 'id' });

/** Marks each tenant's oldest unannounced rows as announced. Returns them, but for those of a tenant being erased. */
export function takeNewRefusals(session: Session, limit: number): Promise<NewRefusal[]> {
  return session.query(
    `with taken as (
       update refused_event set is_announced = true where id = any(array(${UNANNOUNCED}))
       returning id, tenant_id, type, refused_at
     )
     select id, tenant_id as "tenantId", type, refused_at as "refusedAt" from taken
     where (select erasing_since is null from tenant where id = tenant_id) order by id`,
    [limit],
  );
}

async function count(session: Session, steps: string, where: Where): Promise<number> {
  const [row] = await session.query<{ count: number }>(`with ${steps} select count(*) from taken`, where.values);
  return row!.count;
}

/** Moves the events, oldest first, to the service's own outbox, wherever they came from. Returns how many. */
export function requeueRefused(session: Session, where: Where): Promise<number> {
  const steps = `taken as (delete from refused_event where ${where.sql} returning ${EVENT_COLUMN_NAMES}),
    queued as (insert into outbox (${EVENT_COLUMN_NAMES}) select * from taken order by id)`;
  return count(session, steps, where);
}

export function countRefused(session: Session, where: Where): Promise<number> {
  return count(session, `taken as (select from refused_event where ${where.sql})`, where);
}

export function discardRefused(session: Session, where: Where): Promise<number> {
  return count(session, `taken as (delete from refused_event where ${where.sql} returning 1)`, where);
}

/** Keeps two processes from both raising the hourly notice of refused rows. Held until the transaction ends. */
export async function lockRefusalNotice(session: Session): Promise<void> {
  await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.refused'))`);
}
