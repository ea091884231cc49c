import { setTimeout as sleep } from 'node:timers/promises';
import { withConnectionLimit } from '../api/index.ts';
import { TenantLoops } from '../base/tenant-loops.ts';
import type { Database } from '../db/database.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

const EVERY_MS = 250;
/** A run ends this soon, so that the next starts on time for the other tenants. A slow tenant's loop goes on meanwhile. */
const WAIT_MS = 150;

/** A job that works for each tenant apart, four times a second. Together they use little of the pool that also sends. */
export function jobByTenant<Deps extends { hot: Database }>(
  name: string,
  deps: Deps,
  run: (deps: Deps, budgetMs: number, loops: TenantLoops) => Promise<number>,
): Job {
  const limited = { ...deps, hot: withConnectionLimit(deps.hot, 1) };
  const loops = new TenantLoops();
  return {
    name,
    everyMs: EVERY_MS,
    runOnce: () => Promise.race([run(limited, RUN_BUDGET_MS, loops), sleep(WAIT_MS, 0, { ref: false })]),
    finish: () => loops.finish(),
  };
}
