import type { Core } from '../delivery/index.ts';
import { updateStats } from '../services/stats-upkeep.ts';
import type { Job } from './job.ts';

/** Adds up the attempts for `stats`. The longer the interval, the more attempts share one update of a count. */
export function foldStats(core: Core): Job {
  return { name: 'fold-stats', everyMs: 5000, runOnce: () => updateStats(core, 2000) };
}
