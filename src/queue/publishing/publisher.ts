import { chunks, distinct, groupBy } from '../../base/collections.ts';
import type { Refusal } from '../../base/errors.ts';
import { inSlices, inSlicesFor, type Work } from '../../base/time-slices.ts';
import type { Session } from '../../db/database.ts';
import { isDeadlock, isUniqueViolation } from '../../db/errors.ts';
import type { QueueDeps } from '../deps.ts';
import { deferEvents, findDeferring } from '../sql/deferred.ts';
import { findOriginals } from '../sql/find-originals.ts';
import { insertEvents } from '../sql/insert-events.ts';
import { failUnsent } from '../unsent.ts';
import type { NewEvent } from './check-event.ts';
import { Plan, type Published } from './plan.ts';
import { Publication } from './publication.ts';
import { Routes, type Route } from './routes.ts';

/** For each publication that was dealt with, the results of its events, or the reason why none of them was stored. */
export type PublishResults = Map<Publication, Published[] | Refusal>;

/** Each race that is lost means that another process has stored one of the keys, so few are lost in a row. */
const MOST_RACES = 20;
/** How long a transaction waits for patterns and filters. */
const ROUTING_WAIT_MS = 60;
/** Of one tenant in a transaction that others may be waiting for. */
export const DELIVERIES_PER_TENANT = 4000;
/** Encoding more rows than this at once would hold up the event loop. */
const DELIVERIES_PER_STATEMENT = 10_000;

function* routeEach(publications: Publication[], routes: Map<string, Route>): Work<void> {
  for (const publication of publications) {
    yield* publication.route(routes);
    yield;
  }
}

/** Of each tenant, the first publications: those that are routed, and together do not make too many deliveries. */
function takeReady(publications: Publication[], routes: Map<string, Route>): Publication[] {
  const isOneTenant = publications.every(({ tenantId }) => tenantId === publications[0]!.tenantId);
  const counts = new Map<string, number>();
  return publications.filter((publication, index) => {
    const { tenantId, deliveryCount } = publication;
    const count = publication.isRoutedBy(routes) ? (counts.get(tenantId) ?? 0) + deliveryCount : Infinity;
    counts.set(tenantId, count);
    return count <= DELIVERIES_PER_TENANT || (isOneTenant && index === 0 && count < Infinity);
  });
}

/** Repeats a commit that lost a race for an idempotency key or a message id. */
async function repeatingRaces<Result>(commit: () => Promise<Result>): Promise<Result> {
  for (let races = 0; ; races++) {
    try {
      return await commit();
    } catch (error) {
      if (races === MOST_RACES || !(isUniqueViolation(error) || isDeadlock(error))) throw error;
    }
  }
}

/** Routes events and stores them with their deliveries. Every event, wherever it comes from, goes through here. */
export class Publisher {
  private readonly routes = new Routes();

  constructor(private readonly deps: Pick<QueueDeps, 'hot' | 'ids' | 'clock' | 'policies' | 'tracing'>) {}

  /** For when the database may have gone back in time, as at a failover, and so may use a revision again. */
  forgetRoutes(): void {
    this.routes.clear();
  }

  /** Routes ahead of a commit, for however long that takes. Does nothing unless the tenants' routes are cached. */
  async route(publication: Publication): Promise<void> {
    const routes = this.routes.cached(publication.tenantIds);
    if (routes.size < publication.tenantIds.length || publication.isRoutedBy(routes)) return;
    await inSlices(publication.tenantId, publication.route(routes));
  }

  /** Stores, in a commit of their own, those that were routed by routes that still hold. Usually one statement. */
  commitRouted(publications: Publication[]): Promise<PublishResults> {
    const { hot } = this.deps;
    return repeatingRaces(async () => {
      for (;;) {
        const routes = this.routes.cached(tenantsOf(publications));
        const routed = publications.filter((publication) => publication.isRoutedBy(routes));
        const { plan, results } = await this.plan(hot, routed);
        const isOneStatement = plan.unsent.length === 0 && plan.deliveries.length <= DELIVERIES_PER_STATEMENT;
        const insert = (session: Session): Promise<boolean> => this.insert(session, routes, plan);
        if (await (isOneStatement ? insert(hot) : hot.transaction(insert))) return results;
      }
    });
  }

  /** `store`, in a commit of its own. */
  commitAny(publications: Publication[]): Promise<PublishResults> {
    return repeatingRaces(() => this.deps.hot.transaction((session) => this.store(session, publications)));
  }

  /**
   * Routes and stores in the caller's transaction, and keeps that short: of a tenant with slow filters or many
   * deliveries it takes only the first publications, or none. Fails with a unique violation if it loses a race for a
   * key.
   */
  async store(session: Session, publications: Publication[]): Promise<PublishResults> {
    for (;;) {
      const routes = await this.routes.load(session, tenantsOf(publications));
      const unrouted = groupBy(
        publications.filter((publication) => !publication.isRoutedBy(routes)),
        ({ tenantId }) => tenantId,
      );
      await inSlicesFor(
        ROUTING_WAIT_MS,
        [...unrouted].map(([tenantId, own]) => [tenantId, routeEach(own, routes)]),
      );
      const { plan, results } = await this.plan(session, takeReady(publications, routes));
      if (await this.insert(session, routes, plan)) return results;
    }
  }

  /** Takes all the events in the caller's transaction. Those that `store` leaves are deferred, and keep their order. */
  async storeOrDefer(session: Session, events: NewEvent[]): Promise<void> {
    const deferring = await findDeferring(session, distinct(events.map(({ tenantId }) => tenantId)));
    const publications = events.map((event) => new Publication([event]));
    const results = await this.store(
      session,
      publications.filter(({ tenantId }) => !deferring.has(tenantId)),
    );
    const left = events.filter((_, index) => !results.has(publications[index]!));
    await deferEvents(
      session,
      left.map((event) => ({ ...event, id: event.id ?? this.deps.ids.next('evt'), isChecked: true })),
    );
  }

  private async plan(session: Session, publications: Publication[]): Promise<{ plan: Plan; results: PublishResults }> {
    const events = publications.flatMap(({ events }) => events);
    const plan = new Plan(this.deps, await findOriginals(session, events));
    return { plan, results: new Map(publications.map((publication) => [publication, plan.add(publication)])) };
  }

  /** False, with nothing stored, if a route was out of date. */
  private async insert(session: Session, routes: Map<string, Route>, plan: Plan): Promise<boolean> {
    const { events, deliveries, unsent } = plan;
    if (events.length === 0) return true;
    const tenants = distinct(events.map(({ tenantId }) => tenantId)).map((id) => {
      const { tenant, restrictions } = routes.get(id)!;
      return { id, revision: tenant.revision, restrictionsRevision: restrictions.revision };
    });
    const [first = [], ...rest] = chunks(deliveries, DELIVERIES_PER_STATEMENT);
    const endSpans = this.deps.tracing?.startPublishing(events);
    const stale = await insertEvents(session, { tenants, events, deliveries: first });
    for (const id of stale) this.routes.forget(routes.get(id)!);
    if (stale.length > 0) return false;

    for (const more of rest) await insertEvents(session, { tenants: [], events: [], deliveries: more });
    for (const some of chunks(unsent, DELIVERIES_PER_STATEMENT)) await failUnsent(this.deps, session, some);
    endSpans?.();
    return true;
  }
}

function tenantsOf(publications: Publication[]): string[] {
  return distinct(publications.flatMap(({ tenantIds }) => tenantIds));
}
