import type { Core } from '../delivery/index.ts';
import { haltDeliveries } from './halt-deliveries.ts';
import type { Job, JobSettings } from './job.ts';
import { releaseAttempts } from './release-attempts.ts';

export type { Job } from './job.ts';
export { startScheduler } from './scheduler.ts';

const JOBS: ((core: Core, settings: JobSettings) => Job)[] = [releaseAttempts, haltDeliveries];

export function jobsOf(core: Core, settings: JobSettings): Job[] {
  return JOBS.map((make) => make(core, settings));
}
