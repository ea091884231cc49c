import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import { OWNERS, type OwnerPolicy } from '../../policy-store/index.ts';

// Like the other statements of this folder, these are written for connections with pinned plans.

/** A webhook has deliveries, and a tenant has events. */
export type Owner = 'webhook' | 'tenant';

/** How far retention has got through one owner's rows: a row of `webhook_sweep` or `tenant_sweep`. */
export interface Sweep {
  id: string;
  afterId: string;
  keeps: string;
}

/** The rows of one owner between two ids. */
export interface IdRange {
  id: string;
  afterId: string;
  beforeId: string;
}

export interface SweptRow {
  id: string;
  ownerId: string;
}

const TABLES = { webhook: 'delivery', tenant: 'event' };

/**
 * Lets one retention transaction run at a time. Two could each delete one of an event's last deliveries, see the
 * other's still there, and both keep the event.
 */
export async function lockRetention(session: Session): Promise<void> {
  await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.retention'))`);
}

export async function isAnythingDue(session: Session, now: Date): Promise<boolean> {
  const [row] = await session.query<{ isDue: boolean | null }>(
    `select least((select min(next_at) from webhook_sweep), (select min(next_at) from tenant_sweep),
       (select min(next_at) from spared_delivery)) <= $1 as "isDue"`,
    [now],
  );
  return row!.isDue === true;
}

/** Makes every sweep due now. */
export async function wakeSweeps(session: Session): Promise<void> {
  for (const owner of Object.keys(TABLES)) {
    await session.query(`update ${owner}_sweep set next_at = default where next_at > 'epoch'`);
  }
}

/** The sweeps that are due. They are locked, so that a concurrent change of policy makes them due again afterwards. */
export function takeSweeps(session: Session, owner: Owner, now: Date, limit: number): Promise<Sweep[]> {
  return session.query(
    `select id, after_id as "afterId", keeps from ${owner}_sweep where next_at <= $1
     order by next_at limit $2 for no key update skip locked`,
    [now, limit],
  );
}

const progress = new Rowset<Sweep & { nextAt: number }>({
  id: 'text',
  afterId: 'text',
  keeps: 'text',
  nextAt: 'timestamptz',
});

export async function saveSweeps(
  session: Session,
  owner: Owner,
  sweeps: (Sweep & { nextAt: number })[],
): Promise<void> {
  await session.query(
    `update ${owner}_sweep s set after_id = p.after_id, keeps = p.keeps, next_at = p.next_at
     from ${progress.as('p')} where s.id = any(${progress.array('id')}) and s.id = p.id`,
    progress.values(sweeps),
  );
}

export function readOwners(session: Session, owner: Owner, ids: string[]): Promise<OwnerPolicy[]> {
  return session.query(`${OWNERS[owner]} where s.id = any($1)`, [ids]);
}

const ranges = new Rowset<IdRange>({ id: 'text', afterId: 'text', beforeId: 'text' });

/** With `= s.id`, the planner could scan the primary key instead, through the rows of every other owner. */
function rowsOf(owner: Owner, range: string): string {
  return `from ${TABLES[owner]} where ${owner}_id = any(array[s.id]) and ${range} order by ${owner}_id, id`;
}

/** The first `limit` rows of the ranges, taken one range after another. `columns` are read beside the ids. */
export function readRanges<Row extends SweptRow>(
  session: Session,
  owner: Owner,
  { wanted, columns, limit }: { wanted: IdRange[]; columns: string[]; limit: number },
): Promise<Row[]> {
  return session.query(
    `select r.*, s.id as "ownerId"
     from unnest($1::text[], $2::text[], $3::text[]) with ordinality as s(${ranges.names}, place), lateral (
       select ${['id', ...columns].join()} ${rowsOf(owner, 'id > s.after_id and id < s.before_id')} limit $4
     ) r
     order by s.place limit $4`,
    [...ranges.values(wanted), limit],
  );
}

/** By owner, the id of the first row beyond its range. */
export async function findNext(session: Session, owner: Owner, finished: IdRange[]): Promise<Map<string, string>> {
  const rows = await session.query<SweptRow>(
    `select r.id, s.id as "ownerId" from ${ranges.as('s')}, lateral (select id ${rowsOf(owner, 'id >= s.before_id')} limit 1) r`,
    ranges.values(finished),
  );
  return new Map(rows.map(({ id, ownerId }) => [ownerId, id]));
}
