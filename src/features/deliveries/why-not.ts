import { shownText, type ApiDeps } from '../../api/index.ts';
import { isInChannels } from '../../base/in-channels.ts';
import { compilePatterns } from '../../base/event-types.ts';
import type { WhyNotReason } from '../../base/why-not.ts';
import type { Session } from '../../db/database.ts';
import { isWithheld } from '../../db/grants.ts';
import { readEventsUpTo } from '../../db/payloads.ts';
import { isPolled } from '../../destinations/index.ts';
import type { Attempt } from '../../entities/attempt.ts';
import { Delivery } from '../../entities/delivery.ts';
import type { Event } from '../../entities/event.ts';
import { Setting } from '../../entities/setting.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { judgeEvents } from '../../filters/index.ts';
import { isProbing, notBeforeMs } from '../../policies/index.ts';
import { findParked, targetOf, type Target } from '../../queue/index.ts';
import { findEvent } from '../events/index.ts';
import { hasAcknowledged } from '../polling/index.ts';
import { asEventId, findSetAside, wasRemovedDelivered } from '../recovery/index.ts';
import { findWebhook, serviceFaultsOf } from '../webhooks/index.ts';
import { lastAttemptOf } from './attempts.ts';
import type { DeliveryContext, DeliveryDeps } from './deps.ts';

export interface WhyNot {
  reason: WhyNotReason;
  message: string;
  at: Date | null;
  delivery: Delivery | null;
  isInferred: boolean;
}

function because(reason: WhyNotReason, message: string, at: Date | null = null): WhyNot {
  return { reason, message, at, delivery: null, isInferred: false };
}

function inferred(reason: WhyNotReason, message: string): WhyNot {
  return {
    ...because(reason, `No delivery was made, and the settings of that time are not kept. ${message}`),
    isInferred: true,
  };
}

/** Ends with one full stop, whether or not `text` has its own. */
function sentence(text: string): string {
  return text.replace(/\.?$/, '.');
}

/** For an event that today's settings accept. */
async function whyNotPolled(db: Session, webhook: Webhook, event: Event): Promise<WhyNot> {
  if (await hasAcknowledged(db, webhook.id, event.id)) {
    const message =
      'The consumer has acknowledged a cursor past it. It got the event, unless other settings or "since" left it out.';
    return { ...because('POLLED', message), isInferred: true };
  }
  if (webhook.deletedAt)
    return because('DELETED', 'The webhook was deleted before it was acknowledged.', webhook.deletedAt);
  if (webhook.disabledAt) {
    return because(
      'DISABLED',
      'The webhook is disabled. After enable, its consumer can read the event.',
      webhook.disabledAt,
    );
  }
  return because('NOT_POLLED', 'The consumer has not read it yet, or has not given the cursor that came with it.');
}

async function whyNeverQueued({ db }: ApiDeps, webhook: Webhook, event: Event): Promise<WhyNot> {
  if (event.tenantId !== webhook.tenantId) {
    return because(
      'OTHER_TENANT',
      `The event is of tenant "${event.tenantId}", and the webhook of "${webhook.tenantId}".`,
    );
  }
  if (event.id < asEventId(webhook)) {
    const cure = isPolled(webhook) ? 'Read it with eventFeed.' : 'Use recover with backfill to send it.';
    return because('MADE_AFTER_EVENT', `The webhook was made after the event. ${cure}`, webhook.createdAt);
  }
  if (webhook.deletedAt && webhook.deletedAt < event.createdAt) {
    return because('DELETED', 'The webhook had been deleted when the event was published.', webhook.deletedAt);
  }
  if (!compilePatterns(webhook.subscribedEvents)(event.type)) {
    return inferred('NOT_SUBSCRIBED', `Today the webhook is not subscribed to ${event.type}.`);
  }
  if (!isInChannels(webhook.channels, event)) {
    const has = event.channels.length > 0 ? JSON.stringify(event.channels) : 'none';
    const message = `Today the webhook takes only the channels ${JSON.stringify(webhook.channels)}, and the event has ${has}.`;
    return inferred('OTHER_CHANNEL', message);
  }
  if (webhook.filter) {
    const result = (await judgeEvents(webhook, await readEventsUpTo(db, [event.id], 1))).get(event.id);
    if (result?.error && isPolled(webhook)) {
      const message = `It is withheld, since today's filter cannot decide on it: ${sentence(result.error)} Mend it and poll with "since".`;
      return { ...because('FAILED', message), isInferred: true };
    }
    if (result?.error) {
      const message = `Today the webhook's filter cannot decide on the event: ${sentence(result.error)} Mend it and use recover.`;
      return inferred('NOT_QUEUED', message);
    }
    if (!result?.matches) return inferred('FILTERED_OUT', "Today the webhook's filter does not accept the event.");
  }
  if (isPolled(webhook)) return whyNotPolled(db, webhook, event);
  if (webhook.disabledAt && webhook.disabledAt <= event.createdAt) {
    const message = 'The webhook was disabled when the event was published, so it was skipped. Use recover to send it.';
    return because('DISABLED', message, webhook.disabledAt);
  }
  return inferred(
    'NOT_QUEUED',
    'The webhook was disabled, not subscribed or filtering it out. Use recover to send it.',
  );
}

function whyFailed(delivery: Delivery, last: Attempt | null): WhyNot {
  if (last?.errorCode === 'FILTER') {
    const message =
      `It was not sent. ${sentence(last.error ?? last.reason)} ` +
      'Use retry to send it as it is, or mend the filter and use recover.';
    return because('FAILED', message, delivery.failedAt);
  }
  const causes = new Set([last?.error, last?.reason].flatMap((text) => (text ? sentence(text) : [])));
  return because('FAILED', ['Its delivery failed.', ...causes, 'Use retry or recover.'].join(' '), delivery.failedAt);
}

/** Of several things that hold a delivery back, the one that must be dealt with first. */
async function whyWaiting(deps: DeliveryDeps, { webhook, tenant }: Target, delivery: Delivery): Promise<WhyNot> {
  if (webhook.deletedAt)
    return because('DELETED', 'The webhook was deleted, so its delivery will be halted.', webhook.deletedAt);
  if (webhook.disabledAt) {
    const message = `The webhook is disabled. ${sentence(webhook.disabledReason ?? 'No reason was given')} Use enable or recover.`;
    return because('DISABLED', message, webhook.disabledAt);
  }
  if (await deps.db.orm.existsBy(Setting, { isPaused: true })) {
    return because('PAUSED', 'The operator has paused all sending. The delivery goes on when they resume it.');
  }
  const [fault] = await serviceFaultsOf(deps, [webhook.id]);
  if (fault) return because('SERVICE_FAULT', fault);
  if ((await findSetAside(deps.hot, [delivery.id])).size > 0) {
    return because(
      'RECOVERING',
      'A recovery is sending what the webhook has missed, and has not come to this event yet.',
    );
  }
  if ((await findParked(deps.hot, [delivery.id])).size > 0) {
    return because('EARLIER_EVENT', 'The webhook is ordered, and an earlier event with the same key is not finished.');
  }

  const nowMs = deps.clock.now();
  const { health, ratePerSecond } = webhook;
  const policy = deps.policies.inForce(webhook, tenant);
  const heldUntilMs = Math.max(notBeforeMs(policy, health), nowMs);
  const { nextAttemptAt, attemptCount } = delivery;
  if (nextAttemptAt && nextAttemptAt.getTime() > nowMs && nextAttemptAt.getTime() >= heldUntilMs) {
    const message = `Attempt ${attemptCount} failed. The next is due at ${nextAttemptAt.toISOString()}, or at once with attemptNow.`;
    return because('BACKOFF', message, nextAttemptAt);
  }
  const at = new Date(heldUntilMs);
  if (heldUntilMs > nowMs && heldUntilMs === health.slowedUntilMs) {
    return because('SLOWED', `The receiver asked, with Retry-After, for no requests before ${at.toISOString()}.`, at);
  }
  if (isProbing(policy, health)) {
    const message = `${health.incident!.failures} attempts in a row have failed, so one is made at a time until one succeeds.`;
    return because('PROBING', message, at);
  }
  if (ratePerSecond) {
    return because(
      'RATE_LIMITED',
      `It is in flight, or waits its turn at the webhook's rate of ${ratePerSecond} a second.`,
    );
  }
  return because('QUEUED', 'It is in flight, or waits for a free slot.');
}

async function explainDelivery(context: DeliveryContext, target: Target, event: Event): Promise<WhyNot> {
  const { deps } = context;
  const { webhook } = target;
  const where = { eventId: event.id, webhookId: webhook.id };
  const deliveries = (await deps.db.orm.findBy(Delivery, where)).sort((one, other) => (one.id < other.id ? 1 : -1));
  const delivered = deliveries.findLast(({ deliveredAt }) => deliveredAt);
  if (delivered) {
    const message = `It was delivered at ${delivered.deliveredAt!.toISOString()}, with the status ${delivered.responseStatus}.`;
    return { ...because('DELIVERED', message, delivered.deliveredAt), delivery: delivered };
  }
  const wasDelivered = await wasRemovedDelivered(deps.db, webhook.id, event.id);
  if (wasDelivered) return because('DELIVERED', 'It was delivered. Retention has since removed the delivery.');

  const waiting = deliveries.find(({ finishedAt }) => !finishedAt);
  if (waiting) return { ...(await whyWaiting(deps, target, waiting)), delivery: waiting };
  if (event.tenantId === webhook.tenantId && (await isWithheld(deps.db, event.tenantId, event.type))) {
    const message = `The type ${event.type} is restricted. Add it to the tenant's grantedEvents, and use recover.`;
    return { ...because('NOT_GRANTED', message), delivery: deliveries[0] ?? null };
  }
  if (deliveries[0])
    return { ...whyFailed(deliveries[0], await lastAttemptOf(context, deliveries[0].id)), delivery: deliveries[0] };
  if (wasDelivered === null) return whyNeverQueued(deps, webhook, event);
  return because('REMOVED', 'Its delivery failed, and retention has since removed it. Use recover to send the event.');
}

export async function whyNot(context: DeliveryContext, webhookId: string, eventId: string): Promise<WhyNot | null> {
  const [webhook, event] = await Promise.all([findWebhook(context, webhookId), findEvent(context, eventId)]);
  if (!webhook || !event) return null;
  const why = await explainDelivery(context, await targetOf(context.deps.db, webhook), event);
  return { ...why, message: shownText(context, why.message) };
}

/** Unlike `whyNot`, it is about this one delivery, even if another of the same event has arrived. */
export async function explainWait(context: DeliveryContext, delivery: Delivery): Promise<WhyNot | null> {
  const webhook = delivery.finishedAt ? null : await findWebhook(context, delivery.webhookId);
  if (!webhook) return null;
  const why = await whyWaiting(context.deps, await targetOf(context.deps.db, webhook), delivery);
  return { ...why, delivery, message: shownText(context, why.message) };
}
