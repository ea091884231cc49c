import type { ApiDeps } from '../../api/index.ts';
import { formatDuration } from '../../base/duration.ts';
import { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import { isWithheld } from '../../db/grants.ts';
import { announce } from '../../db/notifications.ts';
import type { Delivery } from '../../entities/delivery.ts';
import { judgeFirst } from '../../filters/index.ts';
import {
  addDeliveries,
  findUndecided,
  haltDeliveries,
  lockQueue,
  makeReady,
  markBacklog,
  startCycles,
  type Target,
} from '../../queue/index.ts';
import { enableWebhook } from '../webhooks/index.ts';
import type { DeliveryDeps } from './deps.ts';
import { findFailed, type Failure } from './sql/failed.ts';

// The functions here that take a session must run in a transaction: they enable the webhook first, and a refusal has to
// undo that.

const RETRIES_AT_ONCE = 2000;

function resendableSince(deps: DeliveryDeps, { webhook, tenant }: Target): Date {
  const { resendWithinMs } = deps.policies.inForce(webhook, tenant);
  return new Date(resendWithinMs === null ? 0 : deps.clock.now() - resendWithinMs);
}

async function refuseWithheld(session: Session, { tenantId, eventType }: Delivery): Promise<void> {
  if (!(await isWithheld(session, tenantId, eventType))) return;
  throw new Refusal('CONFLICT', `The type ${eventType} is restricted. Add it to the tenant's grantedEvents first.`);
}

export async function retryDelivery(
  deps: DeliveryDeps,
  session: Session,
  target: Target,
  delivery: Delivery,
): Promise<void> {
  const { webhook, tenant } = target;
  await refuseWithheld(session, delivery);
  const since = resendableSince(deps, target);
  if (delivery.failedAt && delivery.failedAt < since) {
    const window = formatDuration(deps.policies.inForce(webhook, tenant).resendWithinMs!);
    throw new Refusal(
      'CONFLICT',
      `The delivery failed more than ${window} ago, which its policy allows for a retry. Use replay.`,
    );
  }
  await enableWebhook(session, webhook.id);
  if ((await startCycles(session, webhook, [delivery.id], since)) === 0) {
    throw new Refusal(
      'CONFLICT',
      'Only a FAILED delivery can be retried. Use attemptNow for one that waits, or replay.',
    );
  }
}

/** Leaves out the deliveries that failed because the filter could not decide, unless today's filter accepts them. */
async function withoutFilteredOut({ db }: ApiDeps, { webhook }: Target, deliveryIds: string[]): Promise<string[]> {
  if (webhook.filter === null) return deliveryIds;
  const undecided = await findUndecided(db, deliveryIds);
  const eventIds = undecided.map(({ eventId }) => eventId);
  const accepted = new Set<string>();
  while (eventIds.length > 0) {
    const { results, count } = await judgeFirst(db, webhook, eventIds, Infinity);
    for (const [eventId, { matches }] of results) if (matches) accepted.add(eventId);
    eventIds.splice(0, count);
  }
  const unaccepted = new Set(undecided.filter(({ eventId }) => !accepted.has(eventId)).map(({ id }) => id));
  return deliveryIds.filter((id) => !unaccepted.has(id));
}

/** What `restartFailed` does with a webhook's failed deliveries. Each is counted once. */
export interface RetryCounts {
  retried: number;
  sentAgain: number;
  beforeSince: number;
  beforeResendWindow: number;
  filteredOut: number;
}

async function* failuresInPortions(deps: ApiDeps, { webhook }: Target, since: Date): AsyncGenerator<Failure[]> {
  const until = new Date(deps.clock.now());
  for (let afterId = ''; ;) {
    const failures = await findFailed(deps.db, webhook.id, { since, until, afterId, limit: RETRIES_AT_ONCE });
    if (failures.length === 0) return;
    yield failures;
    afterId = failures.at(-1)!.id;
  }
}

function retriableOf(deps: ApiDeps, target: Target, failures: Failure[]): Promise<string[]> {
  const ids = failures.filter(({ isSentAgain }) => !isSentAgain).map(({ id }) => id);
  return withoutFilteredOut(deps, target, ids);
}

/** Retries in portions, each with its own commit, so that sending starts at once and no lock is held for long. */
export async function restartFailed(deps: DeliveryDeps, target: Target, failedSince?: Date | null): Promise<number> {
  const { webhook } = target;
  const since = new Date(Math.max(resendableSince(deps, target).getTime(), failedSince?.getTime() ?? 0));
  let retried = 0;
  for await (const failures of failuresInPortions(deps, target, since)) {
    if (retried === 0) await markBacklog(deps.db, [webhook.id]);
    const wanted = await retriableOf(deps, target, failures);
    retried += await deps.db.transaction(async (session) => {
      await lockQueue(session, webhook.id);
      return startCycles(session, webhook, wanted, since, 'backlog');
    });
  }
  return retried;
}

export async function countFailed(deps: DeliveryDeps, target: Target, failedSince?: Date | null): Promise<RetryCounts> {
  const windowStart = resendableSince(deps, target);
  const counts = { retried: 0, sentAgain: 0, beforeSince: 0, beforeResendWindow: 0, filteredOut: 0 };
  for await (const failures of failuresInPortions(deps, target, new Date(0))) {
    const recent: Failure[] = [];
    for (const failure of failures) {
      if (failure.isSentAgain) counts.sentAgain++;
      else if (failedSince && failure.failedAt < failedSince) counts.beforeSince++;
      else if (failure.failedAt < windowStart) counts.beforeResendWindow++;
      else recent.push(failure);
    }
    const retriable = await retriableOf(deps, target, recent);
    counts.retried += retriable.length;
    counts.filteredOut += recent.length - retriable.length;
  }
  return counts;
}

/** Returns the id of the new delivery. */
export async function replayDelivery(
  deps: ApiDeps,
  session: Session,
  { webhook }: Target,
  delivery: Delivery,
): Promise<string> {
  await refuseWithheld(session, delivery);
  const id = deps.ids.next('dlv');
  await enableWebhook(session, webhook.id);
  if ((await addDeliveries(session, webhook, [{ id, eventId: delivery.eventId }])) === 0) {
    throw new Refusal('NOT_FOUND', 'Retention has removed the event.');
  }
  return id;
}

export async function bringAttemptForward(
  deps: ApiDeps,
  session: Session,
  { webhook }: Target,
  delivery: Delivery,
): Promise<void> {
  if (delivery.status !== 'ATTEMPTING') {
    throw new Refusal(
      'CONFLICT',
      `The delivery is ${delivery.status}. Only an ATTEMPTING one has a next attempt to bring forward.`,
    );
  }
  if (webhook.disabledAt) throw new Refusal('CONFLICT', 'The webhook is disabled. Enable it first.');
  await makeReady(session, [delivery.id], new Date(deps.clock.now()));
}

export async function haltOnRequest(
  deps: DeliveryDeps,
  session: Session,
  { webhook, tenant }: Target,
  delivery: Delivery,
): Promise<void> {
  const policy = deps.policies.inForce(webhook, tenant);
  const halt = { webhook, policy, reason: 'Cancelled on request', now: new Date(deps.clock.now()) };
  if ((await haltDeliveries(session, [delivery.id], halt)) === 0) {
    throw new Refusal('CONFLICT', 'The delivery has already finished, so there is nothing to cancel.');
  }
  await announce(session, 'target', webhook.id);
}
