import type { ApiDeps } from '../api/index.ts';
import { updateStats } from '../features/stats/index.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

/** Adds up the attempts for `stats`. The longer the interval, the more attempts share one update of a count. */
export function foldStats(deps: ApiDeps): Job {
  return { name: 'fold-stats', everyMs: 5000, runOnce: () => updateStats(deps, RUN_BUDGET_MS) };
}
