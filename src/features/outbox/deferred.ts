import { Refusal } from '../../base/errors.ts';
import type { TenantLoops } from '../../base/tenant-loops.ts';
import { inSlices } from '../../base/time-slices.ts';
import {
  deleteDeferred,
  DELIVERIES_PER_TENANT,
  listDeferring,
  lockDeferred,
  Publication,
  readDeferred,
} from '../../queue/index.ts';
import type { OutboxDeps } from './deps.ts';
import { checkRow, storeRows, type CheckedRows } from './import-rows.ts';

/** How long one tenant's events are checked and routed before they are stored. */
const PORTION_MS = 200;

/** Checks and routes a tenant's next deferred events. That can be slow, so it holds no connection and no lock. */
async function prepareSome(deps: OutboxDeps, tenantId: string): Promise<CheckedRows> {
  const rows = await readDeferred(deps.hot, tenantId);
  const endsAt = performance.now() + PORTION_MS;
  const checked: CheckedRows = new Map();
  let deliveries = 0;
  for (const row of rows) {
    const one = row.isChecked ? new Publication([row]) : await inSlices(tenantId, checkRow(deps, row));
    checked.set(row, one);
    if (!(one instanceof Refusal)) {
      await deps.publisher.route(one);
      deliveries += one.deliveryCount;
    }
    if (performance.now() > endsAt || deliveries >= DELIVERIES_PER_TENANT) break;
  }
  return checked;
}

/** Returns how many of the tenant's events it has dealt with. Null if there is nothing for this process to do. */
async function publishSome(deps: OutboxDeps, tenantId: string): Promise<number | null> {
  const checked = await prepareSome(deps, tenantId);
  if (checked.size === 0) return null;
  const idsOf = (rows: Iterable<{ id: string }>): string[] => [...rows].map(({ id }) => id);
  return deps.hot.transaction(async (session) => {
    if (!(await lockDeferred(session, idsOf(checked.keys())))) return null;
    const done = await storeRows(deps, session, checked);
    await deleteDeferred(session, idsOf(done));
    return done.size;
  });
}

/** Publishes deferred events, each tenant's in order, for about `budgetMs`. Returns how many. */
export async function publishDeferredEvents(deps: OutboxDeps, budgetMs: number, loops: TenantLoops): Promise<number> {
  let total = 0;
  await loops.run(await listDeferring(deps.hot), budgetMs, async (tenantId) => {
    const count = await publishSome(deps, tenantId).catch((err: unknown) => {
      deps.log.warn({ err, tenantId }, 'Deferred events could not be published; they will be tried again');
      return null;
    });
    total += count ?? 0;
    return count !== null;
  });
  return total;
}
