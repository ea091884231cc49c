import type { Job } from './job.ts';

export function runRecoveries(): Job {
  return { name: 'run-recoveries', everyMs: 60_000, runOnce: async () => 0 };
}
