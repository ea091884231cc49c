import { distinct } from '../../base/collections.ts';
import { timeOfId } from '../../base/ids.ts';
import type { OwnerPolicy } from '../policy-store/index.ts';
import { ROWS_AT_ONCE, type RetentionPass } from './pass.ts';
import {
  deleteDeliveries,
  DELIVERY_COLUMNS,
  noteRemoved,
  spareDeliveries,
  takeSpared,
  type SweptDelivery,
} from './sql/deliveries.ts';
import { deleteEvents, removeWebhooks } from './sql/rows.ts';
import { readOwners } from './sql/sweeps.ts';
import { sweep } from './sweep.ts';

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

function lifetimesOf(pass: RetentionPass, webhook: OwnerPolicy): Lifetimes {
  const [deliveredMs, failedMs] = [pass.keepMs(webhook, 'DELIVERED'), pass.keepMs(webhook, 'FAILED')];
  const { baseRule, overrides } = pass.policyOf(webhook);
  const requestMs = Math.max(baseRule.timeoutMs, ...overrides.map(({ rule }) => rule.timeoutMs)) + RECORDING_MS;
  const shorterMs = Math.min(deliveredMs, failedMs);
  return { deliveredMs, failedMs, shorterMs, eventMs: pass.keepMs(webhook, null), requestMs };
}

function expiryMs({ finishedMs, isDelivered }: SweptDelivery, { deliveredMs, failedMs }: Lifetimes): number {
  return (finishedMs ?? Infinity) + (isDelivered ? deliveredMs : failedMs);
}

/** One that is unfinished or may be retried could end at any moment. The older it is, the less often it is looked at. */
function lookAgainMs(delivery: SweptDelivery, lifetimes: Lifetimes, nowMs: number): number {
  const expiresMs = expiryMs(delivery, lifetimes);
  const backoffMs = Math.min((nowMs - timeOfId(delivery.id).getTime()) / 4, MAX_BACKOFF_MS);
  const unsettledMs = nowMs + Math.max(lifetimes.shorterMs, backoffMs);
  if (expiresMs <= nowMs) return unsettledMs;
  return delivery.isDelivered ? expiresMs : Math.min(expiresMs, unsettledMs);
}

/** Deletes those that have expired, with the events that were kept only for them, and notes when to look at the rest. */
async function expire(pass: RetentionPass, deliveries: SweptDelivery[], webhooks: OwnerPolicy[]): Promise<void> {
  const { session, nowMs } = pass;
  const lifetimes = new Map(webhooks.map((webhook) => [webhook.id, lifetimesOf(pass, webhook)]));
  const of = ({ ownerId }: SweptDelivery): Lifetimes => lifetimes.get(ownerId)!;
  // The others belong to a tenant that is being erased.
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
  await noteRemoved(
    session,
    deleted.filter(({ eventId }) => !eventIds.has(eventId)),
  );

  const spared = owned
    .filter(({ id }) => !deletedIds.has(id))
    .map((delivery) => ({ id: delivery.id, nextAt: lookAgainMs(delivery, of(delivery), nowMs) }));
  await spareDeliveries(
    session,
    spared.filter(({ nextAt }) => nextAt < Infinity),
  );

  const longDeleted = webhooks.filter(
    ({ id, deletedAt }) => deletedAt && deletedAt.getTime() + lifetimes.get(id)!.shorterMs <= nowMs,
  );
  pass.deleted +=
    deletedIds.size +
    eventIds.size +
    (await removeWebhooks(
      session,
      longDeleted.map(({ id }) => id),
    ));
}

function sweepDeliveries(pass: RetentionPass): Promise<boolean> {
  return sweep(pass, {
    owner: 'webhook',
    prefix: 'dlv',
    columns: DELIVERY_COLUMNS,
    lifetimeOf(webhook) {
      const { shorterMs, deliveredMs, failedMs } = lifetimesOf(pass, webhook);
      return { keepMs: shorterMs, keeps: `${deliveredMs} ${failedMs}` };
    },
    handle: (deliveries: SweptDelivery[], webhooks) => expire(pass, deliveries, webhooks),
  });
}

async function revisitSpared(pass: RetentionPass): Promise<boolean> {
  const { count, deliveries } = await takeSpared(pass.session, new Date(pass.nowMs), ROWS_AT_ONCE);
  if (count === 0) return false;
  const webhooks = await readOwners(pass.session, 'webhook', distinct(deliveries.map(({ ownerId }) => ownerId)));
  await expire(pass, deliveries, webhooks);
  return true;
}

/** An event that still has a delivery is passed over, and goes with its last one. */
function sweepEvents(pass: RetentionPass): Promise<boolean> {
  return sweep(pass, {
    owner: 'tenant',
    prefix: 'evt',
    columns: [],
    lifetimeOf(tenant) {
      const keepMs = pass.keepMs(tenant, null);
      return { keepMs, keeps: String(keepMs) };
    },
    async handle(events) {
      pass.deleted += (
        await deleteEvents(
          pass.session,
          events.map(({ id }) => id),
        )
      ).size;
    },
  });
}

/** Each does one batch of work, and says whether there was any. */
export const LOG_STEPS = [sweepDeliveries, revisitSpared, sweepEvents];
