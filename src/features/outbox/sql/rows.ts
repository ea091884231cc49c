import type { Session } from '../../../db/database.ts';
import { EVENT_COLUMN_NAMES, EVENT_ROW, type EventRow } from '../../../db/event-columns.ts';
import { EVERYTHING, rangesAfter, type Range } from './ranges.ts';

/* What the relay does to an outbox. It leaves no state on the connection, which may come from an application's pooler. */

export type Queries = Pick<Session, 'query'>;

export interface OutboxRow extends EventRow {
  seq: number;
}

export interface RowsRead {
  /** In the order in which they were written. */
  rows: OutboxRow[];
  ranges: Range[];
  oldestXid: number;
}

const ROWS_PER_READ = 2000;
const BYTES_PER_READ = 8 * 1024 * 1024;

const RANGES = `coalesce((select ranges from hookwright.outbox_cursor), '${JSON.stringify(EVERYTHING)}')`;
const RANGE_COLUMNS = 'r(low bigint, high bigint)';

/**
 * What stands in for the columns that an outbox of version 1 lacks. A subquery takes a name from its own table if it is
 * there, and else from these. So one statement reads both versions, and drops nothing just after an upgrade.
 */
const LATER_COLUMNS = `(values (null, '{}'::text[], null)) as later(message_id, channels, traceparent)`;

export async function hasRows(outbox: Queries): Promise<boolean> {
  const found = await outbox.query(`
    select from jsonb_to_recordset(${RANGES}) as ${RANGE_COLUMNS},
      lateral (select from hookwright.outbox where seq between r.low and r.high order by seq limit 1) o
    limit 1`);
  return found.length > 0;
}

/** Reads the oldest rows in a transaction, which then has the outbox to itself. Null if another one has. */
export async function readRows(outbox: Queries): Promise<RowsRead | null> {
  const [lock] = await outbox.query<{ isMine: boolean }>(
    `select pg_try_advisory_xact_lock(hashtext('hookwright.outbox')) as "isMine"`,
  );
  if (!lock!.isMine) return null;
  const [cursor] = await outbox.query<Omit<RowsRead, 'rows'>>(
    `select ${RANGES} as ranges, pg_snapshot_xmin(pg_current_snapshot())::text::bigint as "oldestXid"`,
  );
  const rows = await outbox.query<OutboxRow>(
    `with first as (
       select o.* from ${LATER_COLUMNS}, jsonb_to_recordset($1) as ${RANGE_COLUMNS}, lateral (
         select seq, ${EVENT_COLUMN_NAMES} from hookwright.outbox
         where seq between r.low and r.high order by seq limit ${ROWS_PER_READ}
       ) o
       order by seq limit ${ROWS_PER_READ}
     )
     select seq, ${EVENT_ROW}
     from (select *, sum(octet_length(payload)) over (order by seq) - octet_length(payload) as before from first) sized
     where before < ${BYTES_PER_READ} order by seq`,
    [JSON.stringify(cursor!.ranges)],
  );
  return { ...cursor!, rows };
}

/** Deletes the rows that were read, and moves the cursor past them. */
export async function removeRows(outbox: Queries, { rows, ranges, oldestXid }: RowsRead): Promise<void> {
  const seqs = rows.map(({ seq }) => seq);
  const [own] = await outbox.query<{ xid: number }>(
    `with removed as (delete from hookwright.outbox where seq = any($1))
     select pg_current_xact_id()::text::bigint as xid`,
    [seqs],
  );
  await outbox.query(
    'insert into hookwright.outbox_cursor (ranges) values ($1) on conflict (id) do update set ranges = excluded.ranges',
    [JSON.stringify(rangesAfter(ranges, { seqs, oldestXid, xid: own!.xid }))],
  );
}

/** Starts the cursor over if it has lost sight of the oldest row, as when a copied database restarts its sequence. */
export async function repairCursor(outbox: Queries): Promise<void> {
  await outbox.query(`
    delete from hookwright.outbox_cursor where exists (
      select from (select seq from hookwright.outbox order by seq limit 1) oldest
      where not exists (select from jsonb_to_recordset(ranges) as ${RANGE_COLUMNS} where seq between low and high)
    )`);
}

/** Tells `hookwright.publish` which payloads the service would refuse. */
export async function setPayloadLimit(outbox: Queries, bytes: number): Promise<void> {
  await outbox.query(
    `insert into hookwright.outbox_setting (payload_bytes)
     select $1 where not exists (select from hookwright.outbox_setting where payload_bytes = $1::bigint)
     on conflict (id) do update set payload_bytes = excluded.payload_bytes`,
    [bytes],
  );
}

/** Null if no outbox is installed. */
export async function outboxVersion(outbox: Queries): Promise<number | null> {
  const installed = await outbox.query(`select where to_regprocedure('hookwright.outbox_version()') is not null`);
  if (installed.length === 0) return null;
  const [row] = await outbox.query<{ version: number }>('select hookwright.outbox_version() as version');
  return row!.version;
}
