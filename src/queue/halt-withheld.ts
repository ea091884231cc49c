import type { Database } from '../db/database.ts';
import { outwaitEventWriters } from '../db/event-horizon.ts';
import { announce } from '../db/notifications.ts';
import { EventType } from '../entities/event-type.ts';
import type { QueueDeps } from './deps.ts';
import { haltDeliveries } from './sql/halt.ts';
import { lockQueue } from './sql/requeue.ts';
import { endWithdrawal, findWithdrawals, type Withdrawal } from './sql/withdrawals.ts';
import { findWithBacklog, readWaiting } from './sql/withheld.ts';
import { loadTargets } from './target.ts';

const ROWS_AT_ONCE = 2000;
const WAIT_FOR_PUBLISHERS_MS = 5000;
/** The tenant reads it on the other deliveries of a batch, so it names no type. */
const REASON = 'The event, or another in its batch, is no longer available to this tenant';

type Deps = Pick<QueueDeps, 'clock' | 'policies'> & { db: Database };

/** Looks at the webhook's next waiting deliveries. Returns the id to go on after, or null at the end. */
function haltPortion({ db, clock, policies }: Deps, webhookId: string, afterId: string): Promise<string | null> {
  return db.transaction(async (session) => {
    await lockQueue(session, webhookId);
    const waiting = await readWaiting(session, webhookId, afterId, ROWS_AT_ONCE);
    const ids = waiting.filter(({ isWithheld }) => isWithheld).map(({ id }) => id);
    const [target] = ids.length > 0 ? await loadTargets(session, [webhookId]) : [];
    if (target) {
      const { webhook, tenant } = target;
      const policy = policies.inForce(webhook, tenant);
      await haltDeliveries(session, ids, { webhook, policy, reason: REASON, now: new Date(clock.now()) });
      await announce(session, 'target', webhookId);
    }
    return waiting[ROWS_AT_ONCE - 1]?.id ?? null;
  });
}

/** Halts the unfinished deliveries whose type is withheld from their tenant. Call it once the withdrawal is committed. */
export async function haltWithheld(deps: Deps, withdrawal: Withdrawal, signal?: AbortSignal): Promise<void> {
  const { db } = deps;
  if (!(await db.orm.existsBy(EventType, { restricted: true }))) return endWithdrawal(db, withdrawal);
  // A publish that began before the change may still add a delivery. If one takes too long, the job looks again.
  const isSettled = await outwaitEventWriters(db, WAIT_FOR_PUBLISHERS_MS);
  for (const webhookId of await findWithBacklog(db, withdrawal.tenantId)) {
    for (let afterId: string | null = ''; afterId !== null; afterId = await haltPortion(deps, webhookId, afterId)) {
      if (signal?.aborted) return;
    }
  }
  if (isSettled) await endWithdrawal(db, withdrawal);
}

/** Finishes the withdrawals that their mutations have not, as after a crash. Returns how many it took up. */
export async function finishWithdrawals(deps: Deps, budgetMs: number, signal?: AbortSignal): Promise<number> {
  const endsAt = performance.now() + budgetMs;
  let count = 0;
  for (const withdrawal of await findWithdrawals(deps.db)) {
    if (performance.now() > endsAt) break;
    await haltWithheld(deps, withdrawal, signal);
    count++;
  }
  return count;
}
