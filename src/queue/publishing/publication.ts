import { distinct, groupBy } from '../../base/collections.ts';
import { Refusal } from '../../base/errors.ts';
import { awaited, type Work } from '../../base/time-slices.ts';
import { Subject, type FilterResult } from '../../filters/index.ts';
import type { Subscriber } from '../sql/read-routes.ts';
import type { NewEvent } from './check-event.ts';
import type { Audience, Route } from './routes.ts';

const MOST_DELIVERIES = 100_000;

/** Events that are stored together or not at all, and the webhooks that they go to once they are routed. */
export class Publication {
  readonly tenantIds: string[];
  /** Those that it was last routed by, one for each tenant. */
  routes: Route[] = [];
  /** For each event, the webhooks that get a delivery. Or why the events cannot be stored. */
  receivers: Subscriber[][] | Refusal = [];
  deliveryCount = 0;
  /** For each event, what each filter made of it. It still holds after a route has changed. */
  private readonly results: Map<string, FilterResult>[] = [];

  /** `events` must not be empty. */
  constructor(readonly events: NewEvent[]) {
    this.tenantIds = distinct(events.map(({ tenantId }) => tenantId));
  }

  /** The tenant whose share of the process it uses. */
  get tenantId(): string {
    return this.tenantIds[0]!;
  }

  isRoutedBy(routes: Map<string, Route>): boolean {
    return this.routes.length > 0 && this.routes.every((route) => routes.get(route.tenant.id) === route);
  }

  /** Why the webhook's filter could not decide on the event at `index`. Null if it did, or there is none. */
  filterErrorOf(index: number, { filter }: Subscriber): string | null {
    return filter === null ? null : this.results[index]!.get(filter)!.error;
  }

  /** `routes` has one for each of the tenants. */
  *route(routes: Map<string, Route>): Work<void> {
    const audiences = yield* this.audiences(routes);
    const receivers: Subscriber[][] = [];
    for (const [index, audience] of audiences?.entries() ?? []) {
      receivers.push(audience.filters.length > 0 ? yield* this.filter(index, audience) : audience.webhooks);
    }
    const problem = `would make more than ${MOST_DELIVERIES} deliveries, which is the limit for one call.`;
    this.receivers = audiences ? receivers : new Refusal('LIMIT_EXCEEDED', `inputs: ${problem} Split the batch.`);
    this.deliveryCount = receivers.reduce((sum, { length }) => sum + length, 0);
    this.routes = this.tenantIds.map((id) => routes.get(id)!);
  }

  /** One for each event. Null if they have too many webhooks, which also bounds the work of the filters. */
  private *audiences(routes: Map<string, Route>): Work<Audience[] | null> {
    const most = this.events.length > 1 ? MOST_DELIVERIES : Infinity;
    const audienceOf = new Map<NewEvent, Audience>();
    let count = 0;
    for (const [tenantId, events] of groupBy(this.events, ({ tenantId }) => tenantId)) {
      const types = events.map(({ type }) => type);
      const route = routes.get(tenantId)!;
      const byType = yield* route.audiencesOf(types, most - count);
      if (!byType) return null;
      for (const event of events) {
        const ofType = byType.get(event.type)!;
        const audience = route.hasChannels ? yield* route.addChannels(ofType, event) : ofType;
        if ((count += audience.webhooks.length) > most) return null;
        audienceOf.set(event, audience);
      }
    }
    return this.events.map((event) => audienceOf.get(event)!);
  }

  /**
   * Leaves out the webhooks whose filter says no. One whose filter cannot decide gets a delivery, which fails unsent.
   */
  private *filter(index: number, { webhooks, filters }: Audience): Work<Subscriber[]> {
    const results = (this.results[index] ??= new Map<string, FilterResult>());
    const subject = new Subject(this.events[index]!);
    for (const filter of filters) {
      if (results.has(filter)) continue;
      results.set(filter, yield* awaited(subject.judge(filter)));
      yield;
    }
    return webhooks.filter(({ filter }) => {
      const result = filter === null ? null : results.get(filter)!;
      return !result || result.matches || result.error !== null;
    });
  }
}
