import type { Core } from '../delivery/index.ts';
import { advanceRecoveries } from '../delivery/recovery/run.ts';
import type { Job } from './job.ts';

/** Queues what running recoveries have next. How often it runs is how finely their pace is spread. */
export function runRecoveries(core: Core): Job {
  return { name: 'run-recoveries', everyMs: 250, runOnce: () => advanceRecoveries(core, 2000) };
}
