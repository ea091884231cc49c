import { Refusal } from '../../base/errors.ts';
import { timeOfId, type Ids } from '../../base/ids.ts';
import type { Original } from '../../db/queue/find-originals.ts';
import type { DeliveryRow, EventRow } from '../../db/queue/insert-events.ts';
import type { Event } from '../../entities/event.ts';
import type { Policy } from '../../policies/index.ts';
import type { PolicyBook } from '../policy-book.ts';
import type { NewEvent } from './check-event.ts';
import type { Route, Subscriber } from './routes.ts';
import { Screening } from './screening.ts';

const DELIVERIES_PER_CALL = 100_000;
const DELIVERIES_PER_COMMIT = 50_000;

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

/** The rows that one commit will write, worked out call by call. A call that is refused adds none. */
export class Plan {
  readonly events: EventRow[] = [];
  readonly deliveries: DeliveryRow[] = [];
  /** Deliveries to disabled webhooks whose policy records them as failed. */
  readonly halts: { deliveryId: string; webhook: Subscriber; policy: Policy }[] = [];
  private readonly originals: Map<string, Original>;
  private readonly screening: Screening;

  constructor(
    private readonly core: { ids: Ids; policies: PolicyBook },
    private readonly routes: Map<string, Route>,
    originals: Original[],
  ) {
    this.originals = new Map(originals.map((original) => [keyOf(original), original]));
    this.screening = new Screening(routes);
  }

  /** Further calls should go into another commit. */
  get isFull(): boolean {
    return this.deliveries.length >= DELIVERIES_PER_COMMIT;
  }

  /** Runs the call's filters. If that takes long, it returns a promise that must resolve before the call is added. */
  screen(call: NewEvent[]): Promise<void> | null {
    return this.refusalOfSize(call) ? null : this.screening.run(call);
  }

  add(call: NewEvent[]): Published[] | Refusal {
    return this.refusalOfSize(call) ?? this.refusalOfKeys(call) ?? call.map((event) => this.addEvent(event));
  }

  private refusalOfKeys(call: NewEvent[]): Refusal | null {
    const keyed = new Map<string, NewEvent>();
    for (const event of call) {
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

  /** Counted before any filter runs, so it bounds their work too. */
  private refusalOfSize(call: NewEvent[]): Refusal | null {
    if (call.length <= 1) return null;
    let deliveries = 0;
    for (const { tenantId, type } of call) deliveries += this.routes.get(tenantId)!.audienceOf(type).webhooks.length;
    if (deliveries <= DELIVERIES_PER_CALL) return null;
    const problem = `would make ${deliveries} deliveries, and the limit for one call is ${DELIVERIES_PER_CALL}.`;
    return new Refusal('LIMIT_EXCEEDED', `inputs: ${problem} Split the batch.`);
  }

  private addEvent(event: NewEvent): Published {
    const { tenantId, type, payload, idempotencyKey, orderingKey } = event;
    const original = idempotencyKey !== null && this.originals.get(keyOf(event));
    if (original) return published(original, original.deliveryCount, true);

    const row = { id: event.id ?? this.core.ids.next('evt'), tenantId, type, payload, idempotencyKey, orderingKey };
    this.events.push(row);
    const before = this.deliveries.length;
    const route = this.routes.get(tenantId)!;
    for (const webhook of this.screening.receiversOf(event)) this.addDelivery(row, webhook, route);
    const deliveryCount = this.deliveries.length - before;
    if (idempotencyKey !== null) this.originals.set(keyOf(event), { ...row, deliveryCount });
    return published(row, deliveryCount, false);
  }

  private addDelivery(event: EventRow, webhook: Subscriber, { tenant }: Route): void {
    const policy = webhook.disabledAt && this.core.policies.inForce(webhook, tenant);
    const newEvents = policy?.whileDisabled.newEvents;
    if (newEvents === 'skip') return;
    const id = this.core.ids.next('dlv');
    const key = webhook.ordered ? (event.orderingKey ?? '') : null;
    this.deliveries.push({
      id,
      tenantId: event.tenantId,
      webhookId: webhook.id,
      eventId: event.id,
      eventType: event.type,
      key,
    });
    if (policy && newEvents === 'fail') this.halts.push({ deliveryId: id, webhook, policy });
  }
}
