import { Broadcast, inOrderOf, type BroadcastDeps } from '../../api/index.ts';
import { checkEventType } from '../../base/event-types.ts';
import type { Database } from '../../db/database.ts';
import { Delivery } from '../../entities/delivery.ts';
import { checkStatusCode, type DeliveryFilter } from './deliveries.ts';
import type { DeliveryContext } from './deps.ts';
import { parseDeliveryChanges, readFixedParts, type ChangedDelivery, type DeliveryChange } from './sql/changes.ts';

export function broadcastDeliveryChanges(
  deps: BroadcastDeps & { hot: Database },
): Broadcast<DeliveryChange, ChangedDelivery> {
  const broadcast = new Broadcast<DeliveryChange, ChangedDelivery>(deps, {
    topicOf: (change) => change.webhookId,
    async load(changes) {
      const ids = changes.map(({ id }) => id);
      const rows = inOrderOf(ids, await readFixedParts(deps.hot, ids));
      return rows.map((row, index) => row && Object.assign(new Delivery(), row, changes[index]));
    },
  });
  deps.listener.on('deliveries', (text: string) => {
    if (broadcast.hasSubscribers) broadcast.announce(parseDeliveryChanges(text));
  });
  return broadcast;
}

export function watchDeliveries(
  { deps, caller, quota }: DeliveryContext,
  filter: DeliveryFilter,
): AsyncIterableIterator<Delivery> {
  const matches = matcherOf(filter);
  const select = (deliveries: ChangedDelivery[]): ChangedDelivery[] =>
    deliveries.filter((delivery) => matches(delivery) && (caller.tenantId === null || !delivery.isWithheld));
  return deps.deliveryChanges.subscribe({ caller, quota, topic: filter.webhookId?.trim(), select });
}

function matcherOf({ status, since, until, ...filter }: DeliveryFilter): (delivery: ChangedDelivery) => boolean {
  const exact = Object.entries({
    tenantId: filter.tenantId?.trim(),
    eventId: filter.eventId?.trim(),
    eventType: filter.eventType && checkEventType('filter.eventType', filter.eventType),
    idempotencyKey: filter.idempotencyKey,
    messageId: filter.messageId?.trim(),
    responseStatus: checkStatusCode(filter.responseStatus),
  }).filter(([, value]) => value != null);
  return (delivery) =>
    exact.every(([name, value]) => delivery[name as keyof ChangedDelivery] === value) &&
    (!status?.length || status.includes(delivery.status)) &&
    (!since || delivery.createdAt >= since) &&
    (!until || delivery.createdAt < until);
}
