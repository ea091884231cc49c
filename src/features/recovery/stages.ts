import { In, Not } from 'typeorm';
import type { ApiDeps } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import { Recovery } from '../../entities/recovery.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { markBacklog } from '../../queue/index.ts';
import { enableWebhook } from '../webhooks/index.ts';
import type { RecoveryDeps } from './deps.ts';
import type { Portion } from './find-missed.ts';
import { endOf, EVERY_EVENT, startOf } from './range.ts';
import { holdKeys, releaseKeys, releaseUnheldKeys } from './sql/recovering-keys.ts';
import {
  hasReadyBacklog,
  hasSetAside,
  nextWaiting,
  putInEventOrder,
  returnSetAside,
  setAside,
} from './sql/set-aside.ts';
import { walk } from './walk.ts';

export const ROWS_AT_ONCE = 2000;
/** A pace makes up for a job that runs this late, and no later: after a restart there is no burst. */
const CATCH_UP_MS = 500;

/**
 * Does one portion under the webhook's lock, and changes `recovery` to match. Returns whether more can be done at once.
 *
 * PREPARING sets the waiting deliveries aside, if a pace or an order must hold for them, and then enables the webhook.
 * SCANNING, for an ordered webhook, finds the ordering keys whose new events must wait. QUEUEING goes through the events,
 * and hands back what was set aside as it passes. After a cancellation, RETURNING hands back the rest.
 *
 * `portion` is what was found beforehand for SCANNING and QUEUEING.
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

/** What is set aside is shared by a webhook's recoveries, and the last of them hands it back. */
async function isAlone({ orm }: Session, { id, webhookId }: Recovery): Promise<boolean> {
  return !(await orm.existsBy(Recovery, { webhookId, id: Not(id), stage: In(['PREPARING', 'SCANNING', 'QUEUEING']) }));
}

function startPass(deps: ApiDeps, recovery: Recovery, stage: 'SCANNING' | 'QUEUEING'): void {
  Object.assign(recovery, { stage, afterId: startOf(recovery), nextAt: new Date(deps.clock.now()) });
}

const prepare: Stage = async (deps, session, recovery, webhook) => {
  if (recovery.ratePerSecond || webhook.ordered) {
    const waiting = await nextWaiting(session, webhook.id, recovery.afterId, ROWS_AT_ONCE);
    // Enabling would release the later ones too.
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
  startPass(deps, recovery, webhook.ordered ? 'SCANNING' : 'QUEUEING');
  return true;
};

const scan: Stage = async (deps, session, recovery, webhook, { missed, lastId }) => {
  await holdKeys(session, recovery, missed);
  recovery.afterId = lastId;
  if (lastId !== recovery.endId) return true;
  startPass(deps, recovery, 'QUEUEING');
  // Unparking looks at the stored stage.
  await session.orm.update(Recovery, recovery.id, { stage: recovery.stage });
  await releaseUnheldKeys(session, webhook.id);
  return true;
};

const queue: Stage = async (deps, session, recovery, webhook, portion) => {
  const now = new Date(deps.clock.now());
  const { ratePerSecond } = recovery;
  // What piled up behind a pause or a slow receiver would later arrive all at once.
  if (ratePerSecond && (await hasReadyBacklog(session, webhook, Math.ceil(ratePerSecond)))) {
    if (recovery.nextAt < now) recovery.nextAt = now;
    return false;
  }
  const gapMs = ratePerSecond ? 1000 / ratePerSecond : 0;
  const fromMs = gapMs ? Math.max(recovery.nextAt.getTime(), now.getTime() - CATCH_UP_MS) : now.getTime();
  const earned = gapMs ? Math.floor((now.getTime() - fromMs) / gapMs) + 1 : Infinity;
  const allowed = Math.max(0, Math.min(earned, ROWS_AT_ONCE));

  const mustReturn = (await hasSetAside(session, webhook.id)) && (await isAlone(session, recovery));
  const wasThrough = recovery.afterId === recovery.endId;
  const beforeId = wasThrough ? EVERY_EVENT : recovery.afterId;
  const returned = mustReturn ? await returnSetAside(session, webhook.id, { beforeId, limit: allowed, now }) : 0;
  const { queued, isHeldUp } = wasThrough
    ? { queued: 0, isHeldUp: true }
    : await walk(deps, session, { recovery, webhook, portion }, allowed - returned);
  await releaseKeys(session, recovery, { upToId: recovery.afterId, limit: null });

  recovery.nextAt = new Date(Math.ceil(fromMs + (returned + queued) * gapMs));
  recovery.queued += queued;
  recovery.total = Math.max(recovery.total, recovery.queued);
  if (recovery.afterId === recovery.endId && !(mustReturn && (await hasSetAside(session, webhook.id)))) {
    Object.assign(recovery, { status: 'DONE', stage: null, total: recovery.queued, finishedAt: now });
    return false;
  }
  return !isHeldUp || earned > allowed;
};

const handBack: Stage = async (deps, session, recovery, webhook) => {
  const portion = { beforeId: EVERY_EVENT, limit: ROWS_AT_ONCE, now: new Date(deps.clock.now()) };
  const returned = (await isAlone(session, recovery)) ? await returnSetAside(session, webhook.id, portion) : 0;
  if (returned + (await releaseKeys(session, recovery, { upToId: EVERY_EVENT, limit: ROWS_AT_ONCE })) > 0) return true;
  recovery.stage = null;
  await session.orm.update(Recovery, recovery.id, { stage: null });
  await releaseUnheldKeys(session, webhook.id);
  return false;
};

export const STAGES = { PREPARING: prepare, SCANNING: scan, QUEUEING: queue, RETURNING: handBack };
