import type { Job } from './job.ts';

export function dispatchNotices(): Job {
  return { name: 'dispatch-notices', everyMs: 60_000, runOnce: async () => 0 };
}
