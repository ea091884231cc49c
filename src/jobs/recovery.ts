import { advanceRecoveries, type RecoveryDeps } from '../features/recovery/index.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

/** Queues what running recoveries have next. How often it runs is how finely their pace is spread. */
export function runRecoveries(deps: RecoveryDeps): Job {
  return { name: 'run-recoveries', everyMs: 250, runOnce: () => advanceRecoveries(deps, RUN_BUDGET_MS) };
}
