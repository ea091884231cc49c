import { Retention, type RetentionDeps } from '../features/retention/index.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

/** Deletes what policies no longer keep, and old notices, audit entries and keys. */
export function applyRetention(deps: RetentionDeps): Job {
  const retention = new Retention(deps);
  return { name: 'apply-retention', everyMs: 3000, runOnce: () => retention.run(RUN_BUDGET_MS) };
}
