import type { Core } from '../delivery/index.ts';
import { Retention } from '../services/retention/retention.ts';
import type { Job } from './job.ts';

/** Deletes what policies no longer keep, and old notices, audit entries and keys. */
export function applyRetention(core: Core): Job {
  const retention = new Retention(core);
  return { name: 'apply-retention', everyMs: 3000, runOnce: () => retention.run(2000) };
}
