import type { Job } from './job.ts';

export function foldStats(): Job {
  return { name: 'fold-stats', everyMs: 60_000, runOnce: async () => 0 };
}
