import { Refusal } from '../../base/errors.ts';
import { timeOfId, type Ids } from '../../base/ids.ts';
import type { EventRow } from '../../db/event-columns.ts';
import type { Event } from '../../entities/event.ts';
import type { PolicyLookup } from '../deps.ts';
import type { UnsentDelivery } from '../sql/fail-unsent.ts';
import { hasKey, type Original } from '../sql/find-originals.ts';
import type { DeliveryRow } from '../sql/insert-events.ts';
import type { Subscriber } from '../sql/read-routes.ts';
import { disabledFailure, filterFailure } from '../unsent.ts';
import type { NewEvent } from './check-event.ts';
import { Originals } from './originals.ts';
import type { Publication } from './publication.ts';
import type { Route } from './routes.ts';

export interface Published {
  event: Event;
  deliveryCount: number;
  duplicate: boolean;
}

function published(row: EventRow, deliveryCount: number, duplicate: boolean): Published {
  return { event: { createdAt: timeOfId(row.id), ...row }, deliveryCount, duplicate };
}

/** The rows that one commit will write. A publication that is refused adds none. */
export class Plan {
  readonly events: EventRow[] = [];
  readonly deliveries: DeliveryRow[] = [];
  /** Deliveries that fail at once, without a request. */
  readonly unsent: UnsentDelivery[] = [];
  private readonly originals = new Originals<Original>();

  constructor(
    private readonly deps: { ids: Ids; policies: PolicyLookup },
    originals: Original[],
  ) {
    for (const original of originals) this.originals.add(original);
  }

  /** Takes a publication that has been routed. */
  add(publication: Publication): Published[] | Refusal {
    const { events, receivers, routes } = publication;
    if (receivers instanceof Refusal) return receivers;
    const routeOf = new Map(routes.map((route) => [route.tenant.id, route]));
    return (
      this.originals.conflictOf(events) ??
      events.map((event, index) =>
        this.addEvent(event, routeOf.get(event.tenantId)!, receivers[index]!, (webhook) =>
          publication.filterErrorOf(index, webhook),
        ),
      )
    );
  }

  private addEvent(
    event: NewEvent,
    route: Route,
    receivers: Subscriber[],
    filterErrorOf: (webhook: Subscriber) => string | null,
  ): Published {
    const original = this.originals.of(event);
    if (original) return published(original, original.deliveryCount, true);

    const row = { ...event, id: event.id ?? this.deps.ids.next('evt') };
    this.events.push(row);
    let deliveryCount = 0;
    for (const webhook of receivers) if (this.addDelivery(row, route, webhook, filterErrorOf(webhook))) deliveryCount++;
    if (hasKey(row)) this.originals.add({ ...row, deliveryCount });
    return published(row, deliveryCount, false);
  }

  /** False if the webhook is disabled, and its policy skips new events. */
  private addDelivery(event: EventRow, { tenant }: Route, webhook: Subscriber, filterError: string | null): boolean {
    const { ids, policies } = this.deps;
    const whileDisabled = webhook.disabledAt && policies.inForce(webhook, tenant).whileDisabled.newEvents;
    if (whileDisabled === 'skip') return false;
    const delivery = {
      id: ids.next('dlv'),
      tenantId: event.tenantId,
      webhookId: webhook.id,
      eventId: event.id,
      eventType: event.type,
      key: webhook.ordered ? (event.orderingKey ?? '') : null,
    };
    if (filterError !== null) this.unsent.push(filterFailure(delivery, policies.inForce(webhook, tenant), filterError));
    else if (whileDisabled === 'fail') this.unsent.push(disabledFailure(delivery, policies.inForce(webhook, tenant)));
    else this.deliveries.push(delivery);
    return true;
  }
}
