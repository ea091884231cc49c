import type { ApiDeps } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import type { Recovery } from '../../entities/recovery.ts';
import { Tenant } from '../../entities/tenant.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { addDeliveries, failUnsent, filterFailure, makeReady, startCycles } from '../../queue/index.ts';
import type { RecoveryDeps } from './deps.ts';
import { isMissed, type Portion } from './find-missed.ts';
import { readEventOutcomesById, type EventOutcome } from './sql/missed.ts';
import { putInEventOrder } from './sql/set-aside.ts';

/** The events were read before the webhook was locked. A retry or another recovery may have changed them since. */
async function readAgain(session: Session, webhook: Webhook, outcomes: EventOutcome[]): Promise<EventOutcome[]> {
  return outcomes.length === 0
    ? []
    : readEventOutcomesById(
        session,
        webhook,
        outcomes.map(({ id }) => id),
      );
}

/** False if a failed delivery was removed, or got through after all, since it was read. */
async function queueDeliveries(
  deps: ApiDeps,
  session: Session,
  webhook: Webhook,
  missed: EventOutcome[],
): Promise<boolean> {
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
  const outcomes = (await readAgain(session, webhook, undecided)).filter(({ wasQueued }) => !wasQueued);
  if (outcomes.length === 0) return;
  const { id: webhookId, tenantId } = webhook;
  const policy = deps.policies.inForce(webhook, await session.orm.findOneBy(Tenant, { id: tenantId }));
  const errors = new Map(undecided.map(({ id, error }) => [id, error]));
  const failures = outcomes.map(({ id: eventId, type: eventType }) =>
    filterFailure({ id: deps.ids.next('dlv'), tenantId, webhookId, eventId, eventType }, policy, errors.get(eventId)!),
  );
  await failUnsent(deps, session, failures);
}

/**
 * Queues up to `allowed` of the portion's missed events, and moves the recovery's cursor past them. `hasReachedLimit`
 * says that the portion has more.
 */
export async function queueMissed(
  deps: RecoveryDeps,
  session: Session,
  { recovery, webhook, portion }: { recovery: Recovery; webhook: Webhook; portion: Portion },
  allowed: number,
): Promise<{ queued: number; hasReachedLimit: boolean }> {
  const taken = portion.missed.slice(0, allowed);
  const hasReachedLimit = portion.missed.length > allowed;
  const missed = (await readAgain(session, webhook, taken)).filter(isMissed(recovery, webhook));
  if (!(await queueDeliveries(deps, session, webhook, missed))) return { queued: 0, hasReachedLimit: false };
  recovery.afterId = hasReachedLimit ? (taken.at(-1)?.id ?? recovery.afterId) : portion.lastId;
  await failUndecided(
    deps,
    session,
    webhook,
    portion.undecided.filter(({ id }) => id <= recovery.afterId),
  );
  return { queued: missed.length, hasReachedLimit };
}
