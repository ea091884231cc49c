import type { Core } from '../delivery/index.ts';
import { eraseMarked } from '../services/tenant-erasure.ts';
import type { Job } from './job.ts';

/** Removes the data of the tenants that `eraseTenant` has marked. */
export function eraseTenants(core: Core): Job {
  return { name: 'erase-tenants', everyMs: 1000, runOnce: () => eraseMarked(core, 2000) };
}
