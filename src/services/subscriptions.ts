import { In } from 'typeorm';
import { checkEventType } from '../base/event-types.ts';
import { readFixedParts, type FixedParts } from '../db/notifications.ts';
import { parseDeliveryChanges, type DeliveryChange } from '../delivery/index.ts';
import { Delivery } from '../entities/delivery.ts';
import { Webhook } from '../entities/webhook.ts';
import { inOrderOf } from './batching.ts';
import { Broadcast } from './broadcast.ts';
import { perCore, type Call } from './call.ts';
import { checkStatusCode, type DeliveryFilter } from './deliveries.ts';

type Announced = Delivery & FixedParts;

const webhookChanges = perCore((core) => {
  const broadcast = new Broadcast<string, Webhook>(core, {
    topicOf: (id) => id,
    load: async (ids) => inOrderOf(ids, await core.db.orm.findBy(Webhook, { id: In(ids) })),
  });
  core.listener.on('webhook', (id: string) => broadcast.announce([id]));
  return broadcast;
});

const deliveryChanges = perCore((core) => {
  const broadcast = new Broadcast<DeliveryChange, Announced>(core, {
    topicOf: (change) => change.webhookId,
    async load(changes) {
      const ids = changes.map(({ id }) => id);
      const rows = inOrderOf(ids, await readFixedParts(core.hot, ids));
      return rows.map((row, index) => row && Object.assign(new Delivery(), row, changes[index]));
    },
  });
  core.listener.on('deliveries', (text: string) => {
    if (broadcast.hasSubscribers) broadcast.announce(parseDeliveryChanges(text));
  });
  return broadcast;
});

export function watchWebhooks({ core, caller }: Call, id?: string | null): AsyncIterableIterator<Webhook> {
  return webhookChanges(core).subscribe({ caller, topic: id?.trim() });
}

export function watchDeliveries({ core, caller }: Call, filter: DeliveryFilter): AsyncIterableIterator<Delivery> {
  const matches = matcherOf(filter);
  const select = (deliveries: Announced[]): Announced[] => deliveries.filter(matches);
  return deliveryChanges(core).subscribe({ caller, topic: filter.webhookId?.trim(), select });
}

function matcherOf({ status, since, until, ...filter }: DeliveryFilter): (delivery: Announced) => boolean {
  const exact = Object.entries({
    tenantId: filter.tenantId?.trim(),
    eventId: filter.eventId?.trim(),
    eventType: filter.eventType && checkEventType('filter.eventType', filter.eventType),
    idempotencyKey: filter.idempotencyKey,
    responseStatus: checkStatusCode(filter.responseStatus),
  }).filter(([, value]) => value != null);
  return (delivery) =>
    exact.every(([name, value]) => delivery[name as keyof Announced] === value) &&
    (!status?.length || status.includes(delivery.status)) &&
    (!since || delivery.createdAt >= since) &&
    (!until || delivery.createdAt < until);
}
