import { IsNull } from 'typeorm';
import { groupBy } from '../../base/collections.ts';
import { timeOfId } from '../../base/ids.ts';
import { TenantLoops } from '../../base/tenant-loops.ts';
import { lastEventId, outwaitEventWriters } from '../../db/event-horizon.ts';
import { Recovery } from '../../entities/recovery.ts';
import { Webhook } from '../../entities/webhook.ts';
import { lockOrder } from '../../queue/index.ts';
import type { RecoveryDeps } from './deps.ts';
import { findMissed, type Portion } from './find-missed.ts';
import { endOf } from './range.ts';
import { findDueRecoveries } from './sql/due.ts';
import { cancelled, ROWS_AT_ONCE, STAGES } from './stages.ts';

const WAIT_FOR_PUBLISHERS_MS = 1000;

function reasonToCancel({ status, stage, lifts }: Recovery, webhook: Webhook): string | null {
  if (status !== 'RUNNING') return null;
  if (webhook.deletedAt) return 'The webhook was deleted';
  if (!webhook.disabledAt || (stage === 'PREPARING' && webhook.disabledBy === lifts)) return null;
  return 'The webhook was disabled';
}

/**
 * Decides where the recovery's range ends. A publish that began before the webhook was enabled may have skipped it, so
 * this waits for those to commit, and returns false if one is still open. The range also takes in events from an outbox
 * whose clock is ahead of ours.
 */
async function setEndId({ db, hot, clock }: RecoveryDeps, recovery: Recovery): Promise<boolean> {
  if (!(await outwaitEventWriters(db, WAIT_FOR_PUBLISHERS_MS))) return false;
  const lastId = await lastEventId(hot, recovery.tenantId);
  const endId = endOf(recovery, Math.max(clock.now(), lastId ? timeOfId(lastId).getTime() : 0));
  await db.orm.update(Recovery, { id: recovery.id, endId: IsNull() }, { endId });
  return true;
}

/** The slow part of a step, which is done before the webhook is locked. */
async function portionOf({ hot }: RecoveryDeps, recovery: Recovery): Promise<Portion> {
  const { stage, afterId, endId, ratePerSecond } = recovery;
  if (endId === null || afterId === endId || stage === 'RETURNING')
    return { missed: [], undecided: [], lastId: afterId };
  const isPaced = stage === 'QUEUEING' && ratePerSecond !== null;
  return findMissed(hot, recovery, isPaced ? Math.min(Math.ceil(ratePerSecond), ROWS_AT_ONCE) : ROWS_AT_ONCE);
}

/** Does one portion in a commit of its own, and brings `known` up to date. Returns whether more can be done at once. */
async function advance(deps: RecoveryDeps, known: Recovery): Promise<boolean> {
  const needsEnd = known.endId === null && (known.stage === 'SCANNING' || known.stage === 'QUEUEING');
  if (needsEnd && !(await setEndId(deps, known))) return false;
  const portion = await portionOf(deps, known);
  const { recovery, hasMore } = await deps.hot.transaction(async (session) => {
    const lock = { mode: 'for_no_key_update' } as const;
    const webhook = await session.orm.findOne(Webhook, { where: { id: known.webhookId }, lock });
    const recovery = await session.orm.findOne(Recovery, { where: { id: known.id }, lock });
    if (!webhook || !recovery?.stage) return { recovery: recovery ?? { stage: null }, hasMore: false };
    const hasMoved =
      recovery.stage !== known.stage || recovery.afterId !== known.afterId || recovery.endId !== known.endId;
    if (hasMoved) return { recovery, hasMore: true };
    await lockOrder(session, [webhook.id]);

    const cancelReason = reasonToCancel(recovery, webhook);
    if (cancelReason) Object.assign(recovery, cancelled(deps, cancelReason));
    const hasMore = await STAGES[recovery.stage](deps, session, recovery, webhook, portion);
    await session.orm.update(Recovery, recovery.id, recovery);
    return { recovery, hasMore };
  });
  Object.assign(known, recovery);
  return hasMore;
}

/** Returns once the webhook is enabled, or the recovery has been stopped. If this process dies, the job takes over. */
export async function prepareRecovery(deps: RecoveryDeps, recovery: Recovery): Promise<void> {
  while (recovery.stage === 'PREPARING') await advance(deps, recovery);
}

/** Advances the recoveries for about `budgetMs`, a tenant's in rotation. Returns how many events they queued. */
export async function advanceRecoveries(
  deps: RecoveryDeps,
  budgetMs: number,
  loops = new TenantLoops(),
): Promise<number> {
  const due = groupBy(await findDueRecoveries(deps.db, new Date(deps.clock.now())), ({ tenantId }) => tenantId);
  let queued = 0;
  await loops.run(due.keys(), budgetMs, async (tenantId) => {
    const pending = due.get(tenantId)!;
    const recovery = pending.shift()!;
    const before = recovery.queued;
    try {
      if (await advance(deps, recovery)) pending.push(recovery);
    } catch (error) {
      deps.log.warn({ err: error, recoveryId: recovery.id }, 'A recovery could not go on; it will be tried again');
    }
    queued += recovery.queued - before;
    return pending.length > 0;
  });
  return queued;
}
