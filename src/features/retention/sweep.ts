import { byId } from '../../base/collections.ts';
import { parseDuration } from '../../base/duration.ts';
import { idBoundary, timeOfId, type IdPrefix } from '../../base/ids.ts';
import type { OwnerPolicy } from '../policy-store/index.ts';
import { ROWS_AT_ONCE, type RetentionPass } from './pass.ts';
import { findNext, readOwners, readSpans, saveSweeps, takeSweeps, type Owner, type SweptRow } from './sql/sweeps.ts';

const OWNERS_AT_ONCE = 250;
export const DAY_MS = parseDuration('1d');
/** A row can be committed this long after its id was made, so a sweep does not leave younger ids behind. */
const LATE_COMMIT_MS = 60_000;
/** A busy owner's rows gather for a hundredth of their lifetime, but no longer than this, and then go together. */
const MAX_GATHER_MS = 60_000;

export interface Sweeper<Row> {
  owner: Owner;
  prefix: IdPrefix;
  columns: string[];
  /** No row is deleted before it is `keepMs` old. The sweep starts over whenever `keeps` changes. */
  lifetimeOf(owner: OwnerPolicy): { keepMs: number; keeps: string };
  /** Must see to it that each row is deleted, now or later: the sweep will not come back to it today. */
  handle(rows: Row[], owners: OwnerPolicy[]): Promise<void>;
}

/**
 * Each owner has a cursor that moves once over its rows as they come of age, and a time before which none will.
 * So the cost follows what expires, and not what is kept. Returns whether any owner was due.
 */
export async function sweep<Row extends SweptRow>(pass: RetentionPass, sweeper: Sweeper<Row>): Promise<boolean> {
  const { session, nowMs } = pass;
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
  const spans = due.map(({ id, afterId, keeps: keptBefore }) => {
    const { keepMs, keeps: keptNow } = sweeper.lifetimeOf(owners.get(id)!);
    // It also starts over each day, for rows that came later still: an event from an outbox keeps its old id.
    const keeps = `${keptNow} day ${Math.floor(nowMs / DAY_MS)}`;
    const beforeId = idBoundary(prefix, nowMs - keepMs + 1);
    return { id, keepMs, keeps, afterId: keeps === keptBefore ? afterId : '', beforeId };
  });

  const rows = await readSpans<Row>(session, owner, { wanted: spans, columns, limit: ROWS_AT_ONCE });
  const cutAt = rows.length === ROWS_AT_ONCE ? rows.at(-1)! : null;
  const cutSpan = spans.find(({ id }) => id === cutAt?.ownerId);
  const passed = cutSpan ? spans.slice(0, spans.indexOf(cutSpan)) : spans;
  const nextIds = await findNext(session, owner, passed);
  const busy = new Set(rows.map(({ ownerId }) => ownerId));

  const progress = passed.map(({ id, keepMs, keeps }) => {
    const nextId = nextIds.get(id);
    const comesOfAgeMs = (nextId ? timeOfId(nextId).getTime() : nowMs) + keepMs;
    const gatherMs = busy.has(id) ? Math.min(keepMs / 100, MAX_GATHER_MS) : 0;
    const nextAt = Math.min(Math.max(comesOfAgeMs, nowMs + gatherMs), nowMs + DAY_MS);
    return { id, keeps, afterId: idBoundary(prefix, nowMs - Math.max(keepMs, LATE_COMMIT_MS)), nextAt };
  });
  // It goes to the back, so that one long log does not keep the others waiting.
  if (cutSpan) progress.push({ ...cutSpan, afterId: cutAt!.id, nextAt: nowMs });
  await saveSweeps(session, owner, progress);
  await sweeper.handle(
    rows,
    progress.map(({ id }) => owners.get(id)!),
  );
  return true;
}
