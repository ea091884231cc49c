import { compilePatterns } from '../../base/event-types.ts';
import type { Session } from '../../db/database.ts';
import { readEventsUpTo } from '../../db/payloads.ts';
import { addDeliveries, makeReady, startCycles } from '../../db/queue/requeue.ts';
import { readFates, type Fate } from '../../db/recovery/missed.ts';
import { putInEventOrder } from '../../db/recovery/set-aside.ts';
import type { Recovery } from '../../entities/recovery.ts';
import { Webhook } from '../../entities/webhook.ts';
import type { Core } from '../core.ts';
import { passing } from './filtering.ts';
import { asEventId, owedFrom } from './range.ts';

const LEAST_EVENTS_READ = 500;
const MOST_DELIVERIES_READ = 50_000;
const MOST_PAYLOAD_BYTES = 4 * 1024 * 1024;

interface Stretch {
  missed: Fate[];
  /** Every event up to this one has been looked at. */
  lastId: string;
}

/** One that has arrived since the recovery began still counts, so that the progress adds up to the total. */
function isMissed(recovery: Recovery, webhook: Webhook): (fate: Fate) => boolean {
  const isSubscribed = compilePatterns(webhook.subscribedEvents);
  const owedFromId = owedFrom(recovery, webhook);
  const beganId = asEventId(recovery);
  const beganAt = recovery.createdAt;
  return ({ id, type, deliveredAt, waitingId, wasQueued }) => {
    if (!isSubscribed(type) || (!wasQueued && id < owedFromId)) return false;
    if (id > beganId) return !deliveredAt && !waitingId;
    return !deliveredAt || deliveredAt > beganAt;
  };
}

async function readStretch(session: Session, recovery: Recovery, webhook: Webhook, wanted: number): Promise<Stretch> {
  // An event's deliveries to all the tenant's webhooks are read to find those to this one.
  const fanOut = await session.orm.countBy(Webhook, { tenantId: webhook.tenantId });
  const size = Math.min(Math.max(wanted + 1, LEAST_EVENTS_READ), Math.ceil(MOST_DELIVERIES_READ / fanOut));
  const endId = recovery.endId!;
  const fates = await readFates(session, webhook, { afterId: recovery.afterId, endId }, size);
  const lastId = fates.length < size ? endId : fates.at(-1)!.id;
  const missed = fates.filter(isMissed(recovery, webhook));
  if (!webhook.filter || missed.length === 0) return { missed, lastId };

  const ids = missed.map(({ id }) => id);
  const events = await readEventsUpTo(session, ids, MOST_PAYLOAD_BYTES);
  const passed = await passing(webhook, events);
  const isCutShort = events.length > 0 && events.length < missed.length;
  return { missed: missed.filter(({ id }) => passed.has(id)), lastId: isCutShort ? events.at(-1)!.id : lastId };
}

/** False if a failed delivery was removed, or got through after all, since it was read. */
async function queue(core: Core, session: Session, webhook: Webhook, missed: Fate[]): Promise<boolean> {
  const waiting: string[] = [];
  const failed: string[] = [];
  const added: { id: string; eventId: string }[] = [];
  for (const { id, deliveredAt, waitingId, failedId } of missed) {
    if (deliveredAt) continue;
    if (waitingId) waiting.push(waitingId);
    else if (failedId) failed.push(failedId);
    else added.push({ id: core.ids.next('dlv'), eventId: id });
  }
  if (waiting.length > 0) await makeReady(session, waiting, new Date(core.clock.now()));
  const restarted = failed.length > 0 ? await startCycles(session, webhook, failed, new Date(0), 'backlog') : 0;
  if (added.length > 0) await addDeliveries(session, webhook, added, 'backlog');
  if (webhook.ordered) await putInEventOrder(session, [...waiting, ...failed, ...added.map(({ id }) => id)]);
  return restarted === failed.length;
}

/**
 * Moves the recovery on through its events, oldest first, and queues up to `allowed` of those that were missed.
 * `isHeldUp` says that it stopped at one for which the allowance had no room.
 */
export async function walk(
  core: Core,
  session: Session,
  { recovery, webhook }: { recovery: Recovery; webhook: Webhook },
  allowed: number,
): Promise<{ queued: number; isHeldUp: boolean }> {
  const { missed, lastId } = await readStretch(session, recovery, webhook, allowed);
  const taken = missed.slice(0, allowed);
  const isHeldUp = missed.length > allowed;
  if (!(await queue(core, session, webhook, taken))) return { queued: 0, isHeldUp: false };
  recovery.afterId = isHeldUp ? (taken.at(-1)?.id ?? recovery.afterId) : lastId;
  return { queued: taken.length, isHeldUp };
}
