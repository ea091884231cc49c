import type { NoticeDeps } from '../features/notices/index.ts';
import type { OutboxDeps } from '../features/outbox/index.ts';
import type { RecoveryDeps } from '../features/recovery/index.ts';
import type { RetentionDeps } from '../features/retention/index.ts';
import type { TenantDeps } from '../features/tenants/index.ts';
import type { QueueDeps } from '../queue/index.ts';
import type { Job, JobSettings } from './job.ts';
import { checkCertificates, checkIncidents, dispatchNotices, sendMail } from './notices.ts';
import { publishDeferred } from './outbox.ts';
import { haltDeliveries, haltWithheldDeliveries, releaseAttempts } from './queue.ts';
import { runRecoveries } from './recovery.ts';
import { applyRetention } from './retention.ts';
import { foldStats } from './stats.ts';
import { eraseTenants } from './tenants.ts';

export { startScheduler } from './scheduler.ts';

export type JobDeps = QueueDeps & NoticeDeps & OutboxDeps & RecoveryDeps & RetentionDeps & TenantDeps;

/** Every recurring job. Each is defined in the file of this folder that is named after its feature. */
const JOBS: ((deps: JobDeps, settings: JobSettings) => Job)[] = [
  releaseAttempts,
  haltDeliveries,
  haltWithheldDeliveries,
  applyRetention,
  checkIncidents,
  checkCertificates,
  dispatchNotices,
  sendMail,
  eraseTenants,
  runRecoveries,
  publishDeferred,
  foldStats,
];

export function jobsOf(deps: JobDeps, settings: JobSettings): Job[] {
  return JOBS.map((make) => make(deps, settings));
}
