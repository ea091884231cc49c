import { Refusal } from '../../base/errors.ts';
import { timeOfId, type Ids } from '../../base/ids.ts';
import type { Event } from '../../entities/event.ts';
import type { PolicyLookup } from '../deps.ts';
import type { UnsentDelivery } from '../sql/fail-unsent.ts';
import type { Original } from '../sql/find-originals.ts';
import type { DeliveryRow, EventRow } from '../sql/insert-events.ts';
import type { Subscriber } from '../sql/read-routes.ts';
import { disabledFailure, filterFailure } from '../unsent.ts';
import type { NewEvent } from './check-event.ts';
import type { Publication } from './publication.ts';
import type { Route } from './routes.ts';

export interface Published {
  event: Event;
  deliveryCount: number;
  duplicate: boolean;
}

type Keyed = Pick<NewEvent, 'tenantId' | 'idempotencyKey'>;

/** Neither part can hold a NUL. */
function keyOf({ tenantId, idempotencyKey }: Keyed): string {
  return `${tenantId}\0${idempotencyKey}`;
}

function published(row: EventRow, deliveryCount: number, duplicate: boolean): Published {
  const { id, tenantId, type, idempotencyKey, orderingKey, payload } = row;
  const event = { id, tenantId, type, idempotencyKey, orderingKey, payload, createdAt: timeOfId(id) };
  return { event, deliveryCount, duplicate };
}

/** The rows that one commit will write. A publication that is refused adds none. */
export class Plan {
  readonly events: EventRow[] = [];
  readonly deliveries: DeliveryRow[] = [];
  /** Deliveries that fail at once, without a request. */
  readonly unsent: UnsentDelivery[] = [];
  private readonly originals: Map<string, Original>;

  constructor(
    private readonly deps: { ids: Ids; policies: PolicyLookup },
    originals: Original[],
  ) {
    this.originals = new Map(originals.map((original) => [keyOf(original), original]));
  }

  /** Takes a publication that has been routed. */
  add(publication: Publication): Published[] | Refusal {
    const { events, receivers, routes } = publication;
    if (receivers instanceof Refusal) return receivers;
    const routeOf = new Map(routes.map((route) => [route.tenant.id, route]));
    return (
      this.refusalOfKeys(events) ??
      events.map((event, index) =>
        this.addEvent(event, routeOf.get(event.tenantId)!, receivers[index]!, (webhook) =>
          publication.filterErrorOf(index, webhook),
        ),
      )
    );
  }

  private refusalOfKeys(events: NewEvent[]): Refusal | null {
    const keyed = new Map<string, NewEvent>();
    for (const event of events) {
      if (event.idempotencyKey === null) continue;
      const key = keyOf(event);
      const first = this.originals.get(key) ?? keyed.get(key) ?? event;
      keyed.set(key, first);
      if (first.type !== event.type || first.payload !== event.payload) {
        const problem = 'was used for an event with another type or payload. Give each event a key of its own.';
        return new Refusal('CONFLICT', `idempotencyKey: ${JSON.stringify(event.idempotencyKey)} ${problem}`);
      }
    }
    return null;
  }

  private addEvent(
    event: NewEvent,
    route: Route,
    receivers: Subscriber[],
    filterErrorOf: (webhook: Subscriber) => string | null,
  ): Published {
    const { tenantId, type, payload, idempotencyKey, orderingKey } = event;
    const original = idempotencyKey !== null && this.originals.get(keyOf(event));
    if (original) return published(original, original.deliveryCount, true);

    const row = { id: event.id ?? this.deps.ids.next('evt'), tenantId, type, payload, idempotencyKey, orderingKey };
    this.events.push(row);
    let deliveryCount = 0;
    for (const webhook of receivers) if (this.addDelivery(row, route, webhook, filterErrorOf(webhook))) deliveryCount++;
    if (idempotencyKey !== null) this.originals.set(keyOf(event), { ...row, deliveryCount });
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
