import { byId } from '../../base/collections.ts';
import { parseDuration } from '../../base/duration.ts';
import { idBoundary, timeOfId, type IdPrefix } from '../../base/ids.ts';
import type { OwnerPolicy } from '../policy-store/index.ts';
import { findNext, readOwners, readRanges, saveSweeps, takeSweeps, type Owner, type SweptRow } from './sql/sweeps.ts';
import { ROWS_AT_ONCE, type RetentionTransaction } from './transaction.ts';

const OWNERS_AT_ONCE = 250;
export const DAY_MS = parseDuration('1d');
/** A row can be committed this long after its id was made, so a sweep does not leave younger ids behind. */
const LATE_COMMIT_MS = 60_000;
/** After deleting, an owner waits a hundredth of its rows' lifetime, at most this long, so that many go at once. */
const MAX_GATHER_MS = 60_000;

export interface Sweeper<Row> {
  owner: Owner;
  prefix: IdPrefix;
  columns: string[];
  /**
   * No row is deleted before it is `keepMs` old. `keeps` is a fingerprint of the lifetimes: when it changes, the cursor
   * starts over.
   */
  lifetimeOf(owner: OwnerPolicy): { keepMs: number; keeps: string };
  /** Must see to it that each row is deleted, now or later: the sweep will not come back to it today. */
  handle(rows: Row[], owners: OwnerPolicy[]): Promise<void>;
}

/**
 * Hands the sweeper the rows that have become old enough to delete. An owner is a webhook, for deliveries, or a tenant,
 * for events. Each has a cursor that moves over its rows in id order, and a time before which none can expire, so the
 * cost follows what expires and not what is kept. Returns whether any owner was due.
 */
export async function sweep<Row extends SweptRow>(
  transaction: RetentionTransaction,
  sweeper: Sweeper<Row>,
): Promise<boolean> {
  const { session, nowMs } = transaction;
  const { owner, prefix, columns } = sweeper;
  const due = await takeSweeps(session, owner, new Date(nowMs), OWNERS_AT_ONCE);
  if (due.length === 0) return false;
  const owners = byId(
    await readOwners(
      session,
      owner,
      due.map(({ id }) => id),
    ),
  );
  const ranges = due.map(({ id, afterId, keeps: keptBefore }) => {
    const { keepMs, keeps: keptNow } = sweeper.lifetimeOf(owners.get(id)!);
    // It also starts over each day, for rows that came later still: an event from an outbox keeps its old id.
    const keeps = `${keptNow} day ${Math.floor(nowMs / DAY_MS)}`;
    const beforeId = idBoundary(prefix, nowMs - keepMs + 1);
    return { id, keepMs, keeps, afterId: keeps === keptBefore ? afterId : '', beforeId };
  });

  const rows = await readRanges<Row>(session, owner, { wanted: ranges, columns, limit: ROWS_AT_ONCE });
  const lastRead = rows.length === ROWS_AT_ONCE ? rows.at(-1)! : null;
  const unfinished = ranges.find(({ id }) => id === lastRead?.ownerId);
  const finished = unfinished ? ranges.slice(0, ranges.indexOf(unfinished)) : ranges;
  const nextIds = await findNext(session, owner, finished);
  const busy = new Set(rows.map(({ ownerId }) => ownerId));

  const progress = finished.map(({ id, keepMs, keeps }) => {
    const nextId = nextIds.get(id);
    const expiresMs = (nextId ? timeOfId(nextId).getTime() : nowMs) + keepMs;
    const gatherMs = busy.has(id) ? Math.min(keepMs / 100, MAX_GATHER_MS) : 0;
    const nextAt = Math.min(Math.max(expiresMs, nowMs + gatherMs), nowMs + DAY_MS);
    return { id, keeps, afterId: idBoundary(prefix, nowMs - Math.max(keepMs, LATE_COMMIT_MS)), nextAt };
  });
  // The owner at which the row limit was reached is due again after the others, so that one long log delays none.
  if (unfinished) progress.push({ ...unfinished, afterId: lastRead!.id, nextAt: nowMs });
  await saveSweeps(session, owner, progress);
  await sweeper.handle(
    rows,
    progress.map(({ id }) => owners.get(id)!),
  );
  return true;
}
