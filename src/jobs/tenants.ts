import { eraseMarked, type TenantDeps } from '../features/tenants/index.ts';
import { RUN_BUDGET_MS, type Job } from './job.ts';

/** Removes the data of the tenants that `eraseTenant` has marked. */
export function eraseTenants(deps: TenantDeps): Job {
  return { name: 'erase-tenants', everyMs: 1000, runOnce: () => eraseMarked(deps, RUN_BUDGET_MS) };
}
