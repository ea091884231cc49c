import type { ApiDeps } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import type { Recovery } from '../../entities/recovery.ts';
import { Tenant } from '../../entities/tenant.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { addDeliveries, failUnsent, filterFailure, makeReady, startCycles } from '../../queue/index.ts';
import type { RecoveryDeps } from './deps.ts';
import { isMissed, type Portion } from './find-missed.ts';
import { readEventStatusesById, type EventStatus } from './sql/missed.ts';
import { putInEventOrder } from './sql/set-aside.ts';

/** What was read without the webhook's lock is read again under it, since a retry or another recovery may have come between. */
async function readAgain(session: Session, webhook: Webhook, statuses: EventStatus[]): Promise<EventStatus[]> {
  return statuses.length === 0
    ? []
    : readEventStatusesById(
        session,
        webhook,
        statuses.map(({ id }) => id),
      );
}

/** False if a failed delivery was removed, or got through after all, since it was read. */
async function queue(deps: ApiDeps, session: Session, webhook: Webhook, missed: EventStatus[]): Promise<boolean> {
  const waiting: string[] = [];
  const failed: string[] = [];
  const added: { id: string; eventId: string }[] = [];
  for (const { id, deliveredAt, waitingId, failedId } of missed) {
    if (deliveredAt) continue;
    if (waitingId) waiting.push(waitingId);
    else if (failedId) failed.push(failedId);
    else added.push({ id: deps.ids.next('dlv'), eventId: id });
  }
  if (waiting.length > 0) await makeReady(session, waiting, new Date(deps.clock.now()));
  const restarted = failed.length > 0 ? await startCycles(session, webhook, failed, new Date(0), 'backlog') : 0;
  if (added.length > 0) await addDeliveries(session, webhook, added, 'backlog');
  if (webhook.ordered) await putInEventOrder(session, [...waiting, ...failed, ...added.map(({ id }) => id)]);
  return restarted === failed.length;
}

/** As when it is published, an event on which the filter cannot decide gets a delivery that fails unsent. */
async function failUndecided(
  deps: RecoveryDeps,
  session: Session,
  webhook: Webhook,
  undecided: Portion['undecided'],
): Promise<void> {
  const statuses = (await readAgain(session, webhook, undecided)).filter(({ wasQueued }) => !wasQueued);
  if (statuses.length === 0) return;
  const { id: webhookId, tenantId } = webhook;
  const policy = deps.policies.inForce(webhook, await session.orm.findOneBy(Tenant, { id: tenantId }));
  const errors = new Map(undecided.map(({ id, error }) => [id, error]));
  const failures = statuses.map(({ id: eventId, type: eventType }) =>
    filterFailure({ id: deps.ids.next('dlv'), tenantId, webhookId, eventId, eventType }, policy, errors.get(eventId)!),
  );
  await failUnsent(deps, session, failures);
}

/**
 * Moves the recovery on through the portion, and queues up to `allowed` of the events that were missed.
 * `isHeldUp` says that it stopped at one for which the allowance had no room.
 */
export async function walk(
  deps: RecoveryDeps,
  session: Session,
  { recovery, webhook, portion }: { recovery: Recovery; webhook: Webhook; portion: Portion },
  allowed: number,
): Promise<{ queued: number; isHeldUp: boolean }> {
  const taken = portion.missed.slice(0, allowed);
  const isHeldUp = portion.missed.length > allowed;
  const missed = (await readAgain(session, webhook, taken)).filter(isMissed(recovery, webhook));
  if (!(await queue(deps, session, webhook, missed))) return { queued: 0, isHeldUp: false };
  recovery.afterId = isHeldUp ? (taken.at(-1)?.id ?? recovery.afterId) : portion.lastId;
  await failUndecided(
    deps,
    session,
    webhook,
    portion.undecided.filter(({ id }) => id <= recovery.afterId),
  );
  return { queued: missed.length, isHeldUp };
}
