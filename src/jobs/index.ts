import type { Core } from '../delivery/index.ts';
import { applyRetention } from './apply-retention.ts';
import { checkIncidents } from './check-incidents.ts';
import { dispatchNotices } from './dispatch-notices.ts';
import { eraseTenants } from './erase-tenants.ts';
import { foldStats } from './fold-stats.ts';
import { haltDeliveries } from './halt-deliveries.ts';
import type { Job, JobSettings } from './job.ts';
import { publishDeferred } from './publish-deferred.ts';
import { releaseAttempts } from './release-attempts.ts';
import { runRecoveries } from './run-recoveries.ts';
import { sendMail } from './send-mail.ts';

export { startScheduler } from './scheduler.ts';

const JOBS: ((core: Core, settings: JobSettings) => Job)[] = [
  releaseAttempts,
  haltDeliveries,
  applyRetention,
  checkIncidents,
  dispatchNotices,
  sendMail,
  eraseTenants,
  runRecoveries,
  publishDeferred,
  foldStats,
];

export function jobsOf(core: Core, settings: JobSettings): Job[] {
  return JOBS.map((make) => make(core, settings));
}
