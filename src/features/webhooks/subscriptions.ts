import { In } from 'typeorm';
import { Broadcast, inOrderOf, type BroadcastDeps } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import { Webhook } from '../../entities/webhook.ts';
import type { WebhookContext } from './deps.ts';

export function broadcastWebhookChanges(deps: BroadcastDeps & { db: Database }): Broadcast<string, Webhook> {
  const broadcast = new Broadcast<string, Webhook>(deps, {
    topicOf: (id) => id,
    load: async (ids) => inOrderOf(ids, await deps.db.orm.findBy(Webhook, { id: In(ids) })),
  });
  deps.listener.on('webhook', (id: string) => broadcast.announce([id]));
  return broadcast;
}

export function watchWebhooks(
  { deps, caller, quota }: WebhookContext,
  id?: string | null,
): AsyncIterableIterator<Webhook> {
  return deps.webhookChanges.subscribe({ caller, quota, topic: id?.trim() });
}
