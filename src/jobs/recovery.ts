import { advanceRecoveries, type RecoveryDeps } from '../features/recovery/index.ts';
import { jobByTenant } from './by-tenant.ts';
import type { Job } from './job.ts';

/** Queues what running recoveries have next. How often it runs is how finely their pace is spread. */
export function runRecoveries(deps: RecoveryDeps): Job {
  return jobByTenant('run-recoveries', deps, advanceRecoveries);
}
