import { explainDelivery, type WhyNot } from '../delivery/why-not.ts';
import type { Call } from './call.ts';
import { targetOf } from './delivery-actions.ts';
import { findEvent } from './events.ts';
import { findWebhook } from './webhooks.ts';

export type { WhyNot };

export async function whyNot(call: Call, webhookId: string, eventId: string): Promise<WhyNot | null> {
  const [webhook, event] = await Promise.all([findWebhook(call, webhookId), findEvent(call, eventId)]);
  return webhook && event && explainDelivery(call.core, await targetOf(call.core.db, webhook), event);
}
