import { z } from 'zod';
import type { Webhook } from '../../entities/webhook.ts';
import { defineDestination } from '../module.ts';

/** Routing leaves these webhooks out, and `features/polling` serves their consumers from the feed. */
export const poll = defineDestination({
  name: 'poll',
  description: 'Nothing is sent. A consumer with no public URL fetches the events with its own token.',
  options: z.object({}),
  addresses: () => ['poll:'],
  connect() {
    throw new Error('Nothing is sent to a poll webhook');
  },
});

export function isPolled({ destination }: Pick<Webhook, 'destination'>): boolean {
  return destination?.use === poll.name;
}
