import { explainDelivery, type WhyNot } from '../delivery/why-not.ts';
import { lastAttemptOf } from './attempts.ts';
import type { Call } from './call.ts';
import { targetOf } from './delivery-actions.ts';
import { findEvent } from './events.ts';
import { shownText } from './masking.ts';
import { findWebhook } from './webhooks.ts';

export type { WhyNot };

export async function whyNot(call: Call, webhookId: string, eventId: string): Promise<WhyNot | null> {
  const [webhook, event] = await Promise.all([findWebhook(call, webhookId), findEvent(call, eventId)]);
  if (!webhook || !event) return null;
  const target = await targetOf(call.core.db, webhook);
  const why = await explainDelivery(call.core, target, event, (deliveryId) => lastAttemptOf(call, deliveryId));
  return { ...why, message: shownText(call, why.message) };
}
