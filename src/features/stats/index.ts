export { headsOfQueues } from './sql/stats.ts';
export { earliestDue, oldestDueAt, readStats, type Stats } from './stats.ts';
export { updateStats } from './upkeep.ts';
