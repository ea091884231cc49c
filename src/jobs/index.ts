import type { Core } from '../delivery/index.ts';
import { haltDeliveries } from './halt-deliveries.ts';
import type { Job } from './job.ts';
import { releaseAttempts } from './release-attempts.ts';

export type { Job } from './job.ts';
export { startScheduler } from './scheduler.ts';

export function jobsOf(core: Core): Job[] {
  return [releaseAttempts(core), haltDeliveries(core)];
}
