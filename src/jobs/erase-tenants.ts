import type { Job } from './job.ts';

export function eraseTenants(): Job {
  return { name: 'erase-tenants', everyMs: 60_000, runOnce: async () => 0 };
}
