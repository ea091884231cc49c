import { LRUCache } from 'lru-cache';
import { distinct, groupBy } from '../../base/collections.ts';
import { compilePatterns } from '../../base/event-types.ts';
import type { Work } from '../../base/time-slices.ts';
import type { Session } from '../../db/database.ts';
import { lockRoutedTenants, readSubscribers, type RoutedTenant, type Subscriber } from '../sql/read-routes.ts';

const CACHED_BYTES = 96 * 1024 * 1024;
/** About what a cached webhook or tenant takes beside its patterns and filter. */
const ROW_BYTES = 400;
const CACHED_TYPES = 200;

/** The webhooks that subscribe to one type, and the different filters that they have. */
export interface Audience {
  webhooks: Subscriber[];
  filters: string[];
}

/** Where one tenant's events go, as of one revision of that tenant. */
export class Route {
  readonly bytes: number;
  /** Patterns stay text until they are needed, since compiled they take many times the memory. */
  private readonly byPatterns: Map<string, Subscriber[]>;
  private readonly byType = new Map<string, Audience>();

  constructor(
    readonly tenant: RoutedTenant,
    webhooks: Subscriber[],
  ) {
    this.byPatterns = groupBy(webhooks, ({ patterns }) => patterns);
    this.bytes = webhooks.reduce(
      (sum, { patterns, filter }) => sum + ROW_BYTES + patterns.length + (filter?.length ?? 0),
      ROW_BYTES,
    );
  }

  /** The audience of each type. Null as soon as the types together prove to have more than `mostWebhooks`. */
  *audiencesOf(types: string[], mostWebhooks: number): Work<Map<string, Audience> | null> {
    const audiences = new Map<string, Audience>();
    const unknown = new Map<string, Subscriber[]>();
    for (const type of types) {
      const cached = this.byType.get(type);
      if (cached) audiences.set(type, cached);
      else unknown.set(type, []);
    }
    if (unknown.size === 0) return audiences;

    let count = 0;
    for (const [patterns, subscribers] of this.byPatterns) {
      const matches = compilePatterns(patterns.split(' '));
      for (const [type, webhooks] of unknown) {
        yield;
        if (!matches(type)) continue;
        if ((count += subscribers.length) > mostWebhooks) return null;
        for (const subscriber of subscribers) webhooks.push(subscriber);
      }
    }
    for (const [type, webhooks] of unknown) {
      const audience = { webhooks, filters: distinct(webhooks.flatMap(({ filter }) => filter ?? [])) };
      if (this.byType.size === CACHED_TYPES) this.byType.clear();
      this.byType.set(type, audience);
      audiences.set(type, audience);
    }
    return audiences;
  }
}

/** A cache that may be stale: the statement that stores events checks each tenant's revision, and says so. */
export class Routes {
  private readonly cache = new LRUCache<string, Route>({
    maxSize: CACHED_BYTES,
    // A route that did not fit would be loaded again for ever.
    sizeCalculation: ({ bytes }) => Math.min(bytes, CACHED_BYTES / 2),
  });

  /** Those of the tenants' routes that are at hand. */
  cached(tenantIds: string[]): Map<string, Route> {
    const routes = new Map<string, Route>();
    for (const id of tenantIds) {
      const route = this.cache.get(id);
      if (route) routes.set(id, route);
    }
    return routes;
  }

  /** What is loaded stays true until the transaction ends, so a tenant that keeps changing cannot starve its events. */
  async load(session: Session, tenantIds: string[]): Promise<Map<string, Route>> {
    const routes = this.cached(tenantIds);
    const missing = tenantIds.filter((id) => !routes.has(id));
    if (missing.length === 0) return routes;

    const tenants = await lockRoutedTenants(session, missing);
    const byTenant = groupBy(await readSubscribers(session, missing), ({ tenantId }) => tenantId);
    for (const tenant of tenants) {
      const route = new Route(tenant, byTenant.get(tenant.id) ?? []);
      routes.set(tenant.id, route);
      this.cache.set(tenant.id, route);
    }
    return routes;
  }

  clear(): void {
    this.cache.clear();
  }

  /** Drops a route that proved stale, unless a newer one has taken its place. */
  forget(route: Route): void {
    if (this.cache.peek(route.tenant.id) === route) this.cache.delete(route.tenant.id);
  }
}
