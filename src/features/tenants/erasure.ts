import type { TenantDeps } from './deps.ts';
import {
  DELETE_WEBHOOKS,
  deleteTenant,
  eraseRows,
  ERASING_STEPS,
  findErasable,
  findErased,
  forgetErased,
  lockErasing,
  lockWebhooksOf,
  outwaitWriters,
} from './sql/erasure.ts';

const ROWS_AT_ONCE = 2000;
const TENANTS_AT_ONCE = 100;

/** Runs one of `ERASING_STEPS` in a transaction of its own. Returns how many rows it removed. */
function runStep({ hot }: TenantDeps, tenantId: string, step: string): Promise<number> {
  return hot.transaction(async (session) => {
    if (!(await lockErasing(session, tenantId, 'key share'))) return 0;
    return eraseRows(session, step, tenantId, ROWS_AT_ONCE);
  });
}

/** Goes over every table again, now with others locked out, and removes the tenant unless much has turned up. */
function finish({ hot }: TenantDeps, tenantId: string): Promise<number> {
  return hot.transaction(async (session) => {
    await lockWebhooksOf(session, tenantId);
    if (!(await lockErasing(session, tenantId, 'update'))) return 0;
    for (const step of [...ERASING_STEPS, DELETE_WEBHOOKS]) {
      const count = await eraseRows(session, step, tenantId, ROWS_AT_ONCE);
      if (count >= ROWS_AT_ONCE) return count;
    }
    await deleteTenant(session, tenantId);
    return 1;
  });
}

async function eraseUntil(deps: TenantDeps, tenantId: string, endsAt: number): Promise<number> {
  let total = 0;
  for (const step of ERASING_STEPS) {
    let count: number;
    do {
      total += count = await runStep(deps, tenantId, step);
      // Only a step that had work may end the run, so that each run gets further.
      if (count >= ROWS_AT_ONCE && performance.now() > endsAt) return total;
    } while (count >= ROWS_AT_ONCE);
  }
  return total + (await finish(deps, tenantId));
}

/** Removes the data of the tenants that are being erased, for about `budgetMs`. Returns about how many rows. */
export async function eraseMarked(deps: TenantDeps, budgetMs: number): Promise<number> {
  const { db } = deps;
  const tenantIds = await findErasable(db, TENANTS_AT_ONCE);
  let total = 0;
  if (tenantIds.length > 0 && (await outwaitWriters(db, budgetMs))) {
    const endsAt = performance.now() + budgetMs;
    for (const tenantId of tenantIds) {
      total += await eraseUntil(deps, tenantId, endsAt);
      if (performance.now() > endsAt) break;
    }
  }
  const erasedIds = await findErased(db);
  if (erasedIds.length > 0 && (await outwaitWriters(db, budgetMs))) await forgetErased(db, erasedIds);
  return total;
}
