import type { Core } from '../delivery/index.ts';
import { publishDeferredEvents } from '../delivery/outbox/deferred.ts';
import type { Job } from './job.ts';

/** Publishes the outbox rows and operational events that were set apart because their tenant is slow to route. */
export function publishDeferred(core: Core): Job {
  return { name: 'publish-deferred', everyMs: 250, runOnce: () => publishDeferredEvents(core, 2000) };
}
