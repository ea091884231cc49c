import { LRUCache } from 'lru-cache';
import { Any, IsNull } from 'typeorm';
import { byId, distinct, groupBy } from '../../base/collections.ts';
import { compilePatterns } from '../../base/event-types.ts';
import type { Session } from '../../db/database.ts';
import { Tenant } from '../../entities/tenant.ts';
import { Webhook } from '../../entities/webhook.ts';

const CACHED_WEBHOOKS = 200_000;
const CACHED_TYPES = 200;

const ROUTING = {
  id: true,
  tenantId: true,
  url: true,
  subscribedEvents: true,
  filter: true,
  policyName: true,
  ordered: true,
  disabledAt: true,
} as const;

export type Subscriber = Pick<Webhook, keyof typeof ROUTING>;

/** The webhooks that subscribe to one type, and the different filters that they have. */
interface Audience {
  webhooks: Subscriber[];
  filters: string[];
}

/** Where one tenant's events go, as of one revision of that tenant. */
export class Route {
  readonly hasFilters: boolean;
  private readonly matchers: ((type: string) => boolean)[];
  private readonly byType = new Map<string, Audience>();

  constructor(
    /** Null until its first event or webhook is stored. */
    readonly tenant: Tenant | null,
    readonly webhooks: Subscriber[],
  ) {
    this.hasFilters = webhooks.some(({ filter }) => filter !== null);
    this.matchers = webhooks.map(({ subscribedEvents }) => compilePatterns(subscribedEvents));
  }

  audienceOf(type: string): Audience {
    let audience = this.byType.get(type);
    if (!audience) {
      if (this.byType.size === CACHED_TYPES) this.byType.clear();
      const webhooks = this.webhooks.filter((_, i) => this.matchers[i]!(type));
      audience = { webhooks, filters: distinct(webhooks.flatMap(({ filter }) => filter ?? [])) };
      this.byType.set(type, audience);
    }
    return audience;
  }
}

/** A cache that may be stale: the statement that stores events checks each tenant's revision, and says so. */
export class Routes {
  private readonly cache = new LRUCache<string, Route>({
    maxSize: CACHED_WEBHOOKS,
    sizeCalculation: (route) => route.webhooks.length + 1,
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
  async load({ orm }: Session, tenantIds: string[]): Promise<Map<string, Route>> {
    const routes = this.cached(tenantIds);
    const missing = tenantIds.filter((id) => !routes.has(id));
    if (missing.length === 0) return routes;
    const tenants = byId(await orm.find(Tenant, { where: { id: Any(missing) }, lock: { mode: 'pessimistic_read' } }));
    const webhooks = await orm.find(Webhook, {
      select: ROUTING,
      where: { tenantId: Any(missing), deletedAt: IsNull() },
    });
    const byTenant = groupBy(webhooks, ({ tenantId }) => tenantId);
    for (const id of missing) {
      const route = new Route(tenants.get(id) ?? null, byTenant.get(id) ?? []);
      routes.set(id, route);
      this.cache.set(id, route);
    }
    return routes;
  }

  forget(tenantIds: string[]): void {
    for (const id of tenantIds) this.cache.delete(id);
  }
}
