import { publishDeferredEvents, type OutboxDeps } from '../features/outbox/index.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

/** Publishes the outbox rows and operational events that were set apart because their tenant is slow to route. */
export function publishDeferred(deps: OutboxDeps): Job {
  return { name: 'publish-deferred', everyMs: 250, runOnce: () => publishDeferredEvents(deps, RUN_BUDGET_MS) };
}
