import { haltUndeliverable, releaseScheduled, type QueueDeps } from '../queue/index.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

/** Starts every scheduled attempt, by handing it to whichever process sends to its webhook. It never waits for HTTP. */
export function releaseAttempts(deps: QueueDeps): Job {
  return { name: 'release-attempts', everyMs: 250, runOnce: () => releaseScheduled(deps, RUN_BUDGET_MS) };
}

/** Ends the deliveries that deleted and disabled webhooks will not send. */
export function haltDeliveries(deps: QueueDeps): Job {
  return { name: 'halt-deliveries', everyMs: 1000, runOnce: () => haltUndeliverable(deps, RUN_BUDGET_MS) };
}
