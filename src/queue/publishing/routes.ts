import { LRUCache } from 'lru-cache';
import { distinct, groupBy } from '../../base/collections.ts';
import { compilePatterns, isOperational } from '../../base/event-types.ts';
import type { Work } from '../../base/time-slices.ts';
import type { Session } from '../../db/database.ts';
import type { EventRow } from '../../db/event-columns.ts';
import { readGrants, readRestrictions, type Restrictions } from '../sql/read-restrictions.ts';
import { lockRoutedTenants, readSubscribers, type RoutedTenant, type Subscriber } from '../sql/read-routes.ts';

const CACHED_BYTES = 96 * 1024 * 1024;
/** About what a cached webhook or tenant takes beside its patterns and filter. */
const ROW_BYTES = 400;
/** About what each channel of a cached webhook takes beside its name. */
const CHANNEL_BYTES = 120;
const CACHED_AUDIENCES = 200;

/** The webhooks that an event is for, and the different filters that they have. */
export interface Audience {
  webhooks: Subscriber[];
  filters: string[];
}

const NOBODY: Audience = { webhooks: [], filters: [] };

function remember(cache: Map<string, Audience>, key: string, webhooks: Subscriber[]): Audience {
  const audience = { webhooks, filters: distinct(webhooks.flatMap(({ filter }) => filter ?? [])) };
  if (cache.size === CACHED_AUDIENCES) cache.clear();
  cache.set(key, audience);
  return audience;
}

function bytesOf({ patterns, filter, channels }: Subscriber): number {
  const channelBytes = channels?.reduce((sum, { length }) => sum + CHANNEL_BYTES + length, 0) ?? 0;
  return ROW_BYTES + patterns.length + (filter?.length ?? 0) + channelBytes;
}

/** Where one tenant's events go, as of one revision of that tenant and one of the restrictions. */
export class Route {
  readonly bytes: number;
  /** The webhooks without channels. Patterns stay text until needed, since compiled they take many times the memory. */
  private readonly byPatterns: Map<string, Subscriber[]>;
  private readonly byType = new Map<string, Audience>();
  private readonly byChannel = new Map<string, Subscriber[]>();
  /** Apart from `byType`, whose entries cost far more to make, so that many channels do not push those out. */
  private readonly byTypeAndChannels = new Map<string, Audience>();

  constructor(
    readonly tenant: RoutedTenant,
    readonly restrictions: Restrictions,
    private readonly grants: string[],
    webhooks: Subscriber[],
  ) {
    this.byPatterns = groupBy(
      webhooks.filter(({ channels }) => !channels),
      ({ patterns }) => patterns,
    );
    for (const webhook of webhooks) {
      for (const channel of webhook.channels ?? []) {
        const members = this.byChannel.get(channel);
        if (members) members.push(webhook);
        else this.byChannel.set(channel, [webhook]);
      }
    }
    this.bytes = webhooks.reduce((sum, webhook) => sum + bytesOf(webhook), ROW_BYTES + grants.join().length);
  }

  get hasChannels(): boolean {
    return this.byChannel.size > 0;
  }

  /**
   * Adds the webhooks whose channels let the event in, by the rule of `isInChannels`, to the audience of its type.
   * It looks only at the webhooks of the event's own channels.
   */
  *addChannels(ofType: Audience, { type, channels }: Pick<EventRow, 'type' | 'channels'>): Work<Audience> {
    if (ofType === NOBODY) return NOBODY;
    const key = [type, ...channels].join('\0');
    const cached = this.byTypeAndChannels.get(key);
    if (cached) return cached;

    const names = isOperational(type) ? [...this.byChannel.keys()] : channels;
    const members = distinct(names.flatMap((name) => this.byChannel.get(name) ?? []));
    if (members.length === 0) return ofType;
    const webhooks = [...ofType.webhooks];
    for (const [patterns, subscribers] of groupBy(members, ({ patterns }) => patterns)) {
      yield;
      if (compilePatterns(patterns.split(' '))(type)) for (const subscriber of subscribers) webhooks.push(subscriber);
    }
    return remember(this.byTypeAndChannels, key, webhooks);
  }

  /**
   * For each type, its audience among the webhooks without channels. Null as soon as the types together prove to have
   * more than `mostWebhooks`.
   */
  *audiencesOf(types: string[], mostWebhooks: number): Work<Map<string, Audience> | null> {
    const audiences = new Map<string, Audience>();
    const unknown = new Map<string, Subscriber[]>();
    for (const type of new Set(types)) {
      const cached = this.byType.get(type);
      if (cached) audiences.set(type, cached);
      else if (this.withholds(type)) audiences.set(type, NOBODY);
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
    for (const [type, webhooks] of unknown) audiences.set(type, remember(this.byType, type, webhooks));
    return audiences;
  }

  private withholds(type: string): boolean {
    return this.restrictions.types.has(type) && !compilePatterns(this.grants)(type);
  }
}

/** A cache that may be stale: the statement that stores events checks the revisions of each route, and says so. */
export class Routes {
  private readonly cache = new LRUCache<string, Route>({
    maxSize: CACHED_BYTES,
    // A route that did not fit would be loaded again for ever.
    sizeCalculation: ({ bytes }) => Math.min(bytes, CACHED_BYTES / 2),
  });

  private restrictions: Restrictions | null = null;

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
    const restrictions = (this.restrictions = await readRestrictions(session, this.restrictions));
    const grants = restrictions.types.size > 0 ? await readGrants(session, missing) : null;
    const byTenant = groupBy(await readSubscribers(session, missing), ({ tenantId }) => tenantId);
    for (const tenant of tenants) {
      const route = new Route(tenant, restrictions, grants?.get(tenant.id) ?? [], byTenant.get(tenant.id) ?? []);
      routes.set(tenant.id, route);
      this.cache.set(tenant.id, route);
    }
    return routes;
  }

  clear(): void {
    this.cache.clear();
    this.restrictions = null;
  }

  /** Drops a route that proved stale, unless a newer one has taken its place. */
  forget(route: Route): void {
    if (this.cache.peek(route.tenant.id) === route) this.cache.delete(route.tenant.id);
  }
}
