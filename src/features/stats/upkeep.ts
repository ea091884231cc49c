import type { ApiDeps } from '../../api/index.ts';
import { coarsen, foldTally, pruneStats } from './sql/stats.ts';

export const BY_MINUTE_FOR_MS = 6 * 3_600_000;
export const KEPT_MS = 90 * 24 * 3_600_000;

const ROWS_AT_ONCE = 50_000;

/** Brings the counts behind `stats` up to date, for about `budgetMs`. Returns how many rows it moved or removed. */
export async function updateStats({ db, clock }: ApiDeps, budgetMs: number): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  let total = 0;
  let counts: number[];
  do {
    counts = [
      await foldTally(db, ROWS_AT_ONCE),
      await coarsen(db, new Date(clock.now() - BY_MINUTE_FOR_MS - 3_600_000), ROWS_AT_ONCE),
      await pruneStats(db, new Date(clock.now() - KEPT_MS - 24 * 3_600_000), ROWS_AT_ONCE),
    ];
    total += counts.reduce((sum, count) => sum + count);
  } while (counts.includes(ROWS_AT_ONCE) && performance.now() < endsAt);
  return total;
}
