import { finishWithdrawals, haltUndeliverable, releaseScheduled, type QueueDeps } from '../queue/index.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

/** Starts every scheduled attempt, by handing it to whichever process sends to its webhook. It never waits for HTTP. */
export function releaseAttempts(deps: QueueDeps): Job {
  return { name: 'release-attempts', everyMs: 250, runOnce: () => releaseScheduled(deps, RUN_BUDGET_MS) };
}

/** Ends the deliveries that deleted and disabled webhooks will not send. */
export function haltDeliveries(deps: QueueDeps): Job {
  return { name: 'halt-deliveries', everyMs: 1000, runOnce: () => haltUndeliverable(deps, RUN_BUDGET_MS) };
}

/** Ends the deliveries whose type was withheld from their tenant, where the mutation that withheld it broke off. */
export function haltWithheldDeliveries(deps: QueueDeps): Job {
  const { hot: db, clock, policies } = deps;
  return {
    name: 'halt-withheld',
    everyMs: 1000,
    runOnce: (signal) => finishWithdrawals({ db, clock, policies }, RUN_BUDGET_MS, signal),
  };
}
