import { publishDeferredEvents, type OutboxDeps } from '../features/outbox/index.ts';
import { jobByTenant } from './by-tenant.ts';
import type { Job } from './job.ts';

/** Publishes the outbox rows and operational events that were set apart because their tenant is slow to route. */
export function publishDeferred(deps: OutboxDeps): Job {
  return jobByTenant('publish-deferred', deps, publishDeferredEvents);
}
