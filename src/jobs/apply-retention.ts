import type { Job } from './job.ts';

export function applyRetention(): Job {
  return { name: 'apply-retention', everyMs: 60_000, runOnce: async () => 0 };
}
