import { distinct } from '../../base/collections.ts';
import { timeOfId } from '../../base/ids.ts';
import type { OwnerPolicy } from '../policy-store/index.ts';
import {
  deleteDeliveries,
  DELIVERY_COLUMNS,
  recordRemoved,
  scheduleRechecks,
  takeDueRechecks,
  type SweptDelivery,
} from './sql/deliveries.ts';
import { deleteEvents, removeWebhooks } from './sql/rows.ts';
import { readOwners } from './sql/sweeps.ts';
import { sweep } from './sweep.ts';
import { ROWS_AT_ONCE, type RetentionTransaction } from './transaction.ts';

/** From the end of a request until its result is logged, which is at most a lease. */
const RECORDING_MS = 10_000;
const MAX_BACKOFF_MS = 3_600_000;

interface Lifetimes {
  deliveredMs: number;
  failedMs: number;
  shorterMs: number;
  eventMs: number;
  requestMs: number;
}

function lifetimesOf(transaction: RetentionTransaction, webhook: OwnerPolicy): Lifetimes {
  const [deliveredMs, failedMs] = [transaction.keepMs(webhook, 'DELIVERED'), transaction.keepMs(webhook, 'FAILED')];
  const { baseRule, overrides } = transaction.policyOf(webhook);
  const requestMs = Math.max(baseRule.timeoutMs, ...overrides.map(({ rule }) => rule.timeoutMs)) + RECORDING_MS;
  const shorterMs = Math.min(deliveredMs, failedMs);
  return { deliveredMs, failedMs, shorterMs, eventMs: transaction.keepMs(webhook, null), requestMs };
}

function expiryMs({ finishedMs, isDelivered }: SweptDelivery, { deliveredMs, failedMs }: Lifetimes): number {
  return (finishedMs ?? Infinity) + (isDelivered ? deliveredMs : failedMs);
}

/**
 * When to look again at a delivery that cannot be deleted yet. One that is unfinished or may be retried could finish at
 * any moment, so it is polled, less often as it gets older.
 */
function recheckAtMs(delivery: SweptDelivery, lifetimes: Lifetimes, nowMs: number): number {
  const expiresMs = expiryMs(delivery, lifetimes);
  const backoffMs = Math.min((nowMs - timeOfId(delivery.id).getTime()) / 4, MAX_BACKOFF_MS);
  const soonestMs = nowMs + Math.max(lifetimes.shorterMs, backoffMs);
  if (expiresMs <= nowMs) return soonestMs;
  return delivery.isDelivered ? expiresMs : Math.min(expiresMs, soonestMs);
}

/** Deletes those that have expired, with the events that were kept only for them, and notes when to look at the rest. */
async function expire(
  transaction: RetentionTransaction,
  deliveries: SweptDelivery[],
  webhooks: OwnerPolicy[],
): Promise<void> {
  const { session, nowMs } = transaction;
  const lifetimes = new Map(webhooks.map((webhook) => [webhook.id, lifetimesOf(transaction, webhook)]));
  const of = ({ ownerId }: SweptDelivery): Lifetimes => lifetimes.get(ownerId)!;
  // A delivery whose webhook is gone belongs to a tenant that is being erased, and is left to the erasure.
  const owned = deliveries.filter(({ ownerId }) => lifetimes.has(ownerId));

  const expired = owned
    .filter((delivery) => expiryMs(delivery, of(delivery)) <= nowMs)
    .map((delivery) => ({
      id: delivery.id,
      finishedBy: delivery.finishedMs! + 1,
      haltedBy: nowMs - of(delivery).requestMs,
    }));
  const deletedIds = await deleteDeliveries(session, expired);
  const deleted = owned.filter(({ id }) => deletedIds.has(id));
  const withOldEvent = deleted.filter((one) => timeOfId(one.eventId).getTime() + of(one).eventMs <= nowMs);
  const eventIds = await deleteEvents(session, distinct(withOldEvent.map(({ eventId }) => eventId)));
  await recordRemoved(
    session,
    deleted.filter(({ eventId }) => !eventIds.has(eventId)),
  );

  const kept = owned
    .filter(({ id }) => !deletedIds.has(id))
    .map((delivery) => ({ id: delivery.id, nextAt: recheckAtMs(delivery, of(delivery), nowMs) }));
  await scheduleRechecks(
    session,
    kept.filter(({ nextAt }) => nextAt < Infinity),
  );

  const longDeleted = webhooks.filter(
    ({ id, deletedAt }) => deletedAt && deletedAt.getTime() + lifetimes.get(id)!.shorterMs <= nowMs,
  );
  transaction.deleted +=
    deletedIds.size +
    eventIds.size +
    (await removeWebhooks(
      session,
      longDeleted.map(({ id }) => id),
    ));
}

function sweepDeliveries(transaction: RetentionTransaction): Promise<boolean> {
  return sweep(transaction, {
    owner: 'webhook',
    prefix: 'dlv',
    columns: DELIVERY_COLUMNS,
    lifetimeOf(webhook) {
      const { shorterMs, deliveredMs, failedMs } = lifetimesOf(transaction, webhook);
      return { keepMs: shorterMs, keeps: `${deliveredMs} ${failedMs}` };
    },
    handle: (deliveries: SweptDelivery[], webhooks) => expire(transaction, deliveries, webhooks),
  });
}

async function recheckDeliveries(transaction: RetentionTransaction): Promise<boolean> {
  const { count, deliveries } = await takeDueRechecks(transaction.session, new Date(transaction.nowMs), ROWS_AT_ONCE);
  if (count === 0) return false;
  const webhooks = await readOwners(transaction.session, 'webhook', distinct(deliveries.map(({ ownerId }) => ownerId)));
  await expire(transaction, deliveries, webhooks);
  return true;
}

/** An event that still has a delivery is passed over, and goes with its last one. */
function sweepEvents(transaction: RetentionTransaction): Promise<boolean> {
  return sweep(transaction, {
    owner: 'tenant',
    prefix: 'evt',
    columns: [],
    lifetimeOf(tenant) {
      const keepMs = transaction.keepMs(tenant, null);
      return { keepMs, keeps: String(keepMs) };
    },
    async handle(events) {
      transaction.deleted += (
        await deleteEvents(
          transaction.session,
          events.map(({ id }) => id),
        )
      ).size;
    },
  });
}

/** Each does one transaction of work, and says whether there was any. */
export const EXPIRY_STEPS = [sweepDeliveries, recheckDeliveries, sweepEvents];
