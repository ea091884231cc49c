/** Counts and latencies of attempts over time. */
export { readActivity, readBacklog } from './sql/service.ts';
export { headsOfQueues } from './sql/stats.ts';
export { earliestDue, oldestDueAt, readStats, stillFailed, type Stats } from './stats.ts';
export { updateStats } from './upkeep.ts';
