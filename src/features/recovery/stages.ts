import { In, Not } from 'typeorm';
import type { ApiDeps } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import { Recovery } from '../../entities/recovery.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { markBacklog } from '../../queue/index.ts';
import { enableWebhook } from '../webhooks/index.ts';
import type { RecoveryDeps } from './deps.ts';
import type { Portion } from './find-missed.ts';
import { isAheadOfSending, paceAt } from './pace.ts';
import { queueMissed } from './queue-missed.ts';
import { endOf, EVERY_EVENT, startOf } from './range.ts';
import { holdKeys, releaseKeys, releaseUnheldKeys, unpark } from './sql/recovering-keys.ts';
import { hasSetAside, nextWaiting, putInEventOrder, returnSetAside, setAside } from './sql/set-aside.ts';

export const ROWS_AT_ONCE = 2000;

/**
 * One stage of a recovery. It does one portion of work under the webhook's lock, changes `recovery` to match, and
 * returns whether more can be done at once.
 *
 * - PREPARING takes the waiting deliveries out of the queue ("sets them aside") if they must keep to a rate or an
 * order, and then enables the webhook.
 * - SCANNING, for an ordered webhook, finds the ordering keys whose new events must wait.
 * - QUEUEING queues the missed events, oldest first, at the pace of pace.ts. A delivery that was set aside returns to
 * the queue when its event is reached.
 * - RETURNING, after a cancellation, returns the deliveries that are still set aside.
 *
 * `portion` holds the missed events that were found before the lock was taken, for SCANNING and QUEUEING.
 */
type Stage = (
  deps: RecoveryDeps,
  session: Session,
  recovery: Recovery,
  webhook: Webhook,
  portion: Portion,
) => Promise<boolean>;

export function cancelled(deps: ApiDeps, cancelReason: string): Partial<Recovery> {
  const now = new Date(deps.clock.now());
  return { status: 'CANCELLED', cancelReason, finishedAt: now, stage: 'RETURNING', nextAt: now };
}

/** A webhook's recoveries share the deliveries that are set aside, so only the last one running returns them. */
async function isOnlyRecovery({ orm }: Session, { id, webhookId }: Recovery): Promise<boolean> {
  return !(await orm.existsBy(Recovery, { webhookId, id: Not(id), stage: In(['PREPARING', 'SCANNING', 'QUEUEING']) }));
}

function startStage(deps: ApiDeps, recovery: Recovery, stage: 'SCANNING' | 'QUEUEING'): void {
  Object.assign(recovery, { stage, afterId: startOf(recovery), nextAt: new Date(deps.clock.now()) });
}

const prepare: Stage = async (deps, session, recovery, webhook) => {
  if (recovery.ratePerSecond || webhook.ordered) {
    const waiting = await nextWaiting(session, webhook.id, recovery.afterId, ROWS_AT_ONCE);
    // Enabling a disabled webhook would also release the deliveries after the range, so those are set aside too.
    const endId = webhook.disabledAt ? EVERY_EVENT : endOf(recovery, recovery.createdAt.getTime());
    const ids = waiting.filter(({ eventId }) => eventId < endId).map(({ id }) => id);
    await setAside(session, ids);
    if (webhook.ordered) await putInEventOrder(session, ids);
    if (waiting.length === ROWS_AT_ONCE) {
      recovery.afterId = waiting.at(-1)!.id;
      return true;
    }
  }
  await (webhook.disabledAt ? enableWebhook(session, webhook.id) : markBacklog(session, [webhook.id]));
  startStage(deps, recovery, webhook.ordered ? 'SCANNING' : 'QUEUEING');
  return true;
};

const scan: Stage = async (deps, session, recovery, webhook, { missed, lastId }) => {
  await holdKeys(session, recovery, missed);
  recovery.afterId = lastId;
  if (lastId !== recovery.endId) return true;
  startStage(deps, recovery, 'QUEUEING');
  // The statement that releases the keys reads the stage from the database, so it is saved first.
  await session.orm.update(Recovery, recovery.id, { stage: recovery.stage });
  await releaseUnheldKeys(session, webhook.id);
  return true;
};

/** Lets the events go on that waited for the recovery to come this far. */
async function releasePassed(
  session: Session,
  recovery: Recovery,
  webhook: Webhook,
  { missed }: Portion,
): Promise<void> {
  // Whether a row must wait is decided by the cursor in the database, so that is saved first.
  await session.orm.update(Recovery, recovery.id, { afterId: recovery.afterId });
  await releaseKeys(session, recovery, { upToId: recovery.afterId, limit: null });
  if (!webhook.ordered) return;
  const passed = missed.filter(({ id }) => id <= recovery.afterId);
  await unpark(
    session,
    webhook.id,
    passed.map(({ orderingKey }) => ({ key: orderingKey ?? '' })),
  );
}

const queue: Stage = async (deps, session, recovery, webhook, portion) => {
  const now = new Date(deps.clock.now());
  if (await isAheadOfSending(session, recovery, webhook)) {
    if (recovery.nextAt < now) recovery.nextAt = now;
    return false;
  }
  const pace = paceAt(recovery, now);
  const allowed = Math.min(pace.dueCount, ROWS_AT_ONCE);

  const mustReturn = (await hasSetAside(session, webhook.id)) && (await isOnlyRecovery(session, recovery));
  const hasReadAll = recovery.afterId === recovery.endId;
  const beforeId = hasReadAll ? EVERY_EVENT : recovery.afterId;
  const returned = mustReturn ? await returnSetAside(session, webhook.id, { beforeId, limit: allowed, now }) : 0;
  const { queued, hasReachedLimit } = hasReadAll
    ? { queued: 0, hasReachedLimit: true }
    : await queueMissed(deps, session, { recovery, webhook, portion }, allowed - returned);
  await releasePassed(session, recovery, webhook, portion);

  recovery.nextAt = pace.nextAtAfter(returned + queued);
  recovery.queued += queued;
  recovery.total = Math.max(recovery.total, recovery.queued);
  if (recovery.afterId === recovery.endId && !(mustReturn && (await hasSetAside(session, webhook.id)))) {
    Object.assign(recovery, { status: 'DONE', stage: null, total: recovery.queued, finishedAt: now });
    return false;
  }
  return !hasReachedLimit || pace.dueCount > allowed;
};

const returnRest: Stage = async (deps, session, recovery, webhook) => {
  const portion = { beforeId: EVERY_EVENT, limit: ROWS_AT_ONCE, now: new Date(deps.clock.now()) };
  const returned = (await isOnlyRecovery(session, recovery)) ? await returnSetAside(session, webhook.id, portion) : 0;
  if (returned + (await releaseKeys(session, recovery, { upToId: EVERY_EVENT, limit: ROWS_AT_ONCE })) > 0) return true;
  recovery.stage = null;
  await session.orm.update(Recovery, recovery.id, { stage: null });
  await releaseUnheldKeys(session, webhook.id);
  return false;
};

export const STAGES = { PREPARING: prepare, SCANNING: scan, QUEUEING: queue, RETURNING: returnRest };
