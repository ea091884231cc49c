import { distinct, groupBy } from '../../base/collections.ts';
import type { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import { isDeadlock, isUniqueViolation } from '../../db/faults.ts';
import { findOriginals } from '../../db/queue/find-originals.ts';
import { haltAndTally } from '../../db/queue/halt.ts';
import { insertEvents } from '../../db/queue/insert-events.ts';
import type { Core } from '../core.ts';
import type { NewEvent } from './check-event.ts';
import { Plan, type Published } from './plan.ts';
import { Routes, type Route } from './routes.ts';

export type { Published };

/** For each call, its events' results, or the reason why none of them was stored. */
type Results = (Published[] | Refusal)[];

/** Each race that is lost means that another process has stored one of the keys, so few are lost in a row. */
const MOST_RACES = 20;

/** Stores events with their deliveries. Every event, wherever it comes from, goes through here. */
export class Publisher {
  private readonly routes = new Routes();

  constructor(private readonly core: Pick<Core, 'hot' | 'ids' | 'clock' | 'policies'>) {}

  /** Stores the calls in one commit of their own. */
  async commit(calls: NewEvent[][]): Promise<Results> {
    for (let races = 0; ; races++) {
      try {
        return (
          (await this.storeInOneStatement(calls)) ??
          (await this.core.hot.transaction((session) => this.store(session, calls)))
        );
      } catch (error) {
        if (races === MOST_RACES || !(isUniqueViolation(error) || isDeadlock(error))) throw error;
      }
    }
  }

  /** Stores the calls in the caller's transaction. It fails with a unique violation if it loses a race for a key. */
  async store(session: Session, calls: NewEvent[][]): Promise<Results> {
    for (;;) {
      const routes = await this.routes.load(session, tenantsOf(calls));
      const { plan, results } = await this.plan(session, routes, calls);
      if (!(await this.insert(session, routes, plan))) continue;
      for (const halts of groupBy(plan.halts, ({ webhook }) => webhook).values()) {
        const halt = { ...halts[0]!, reason: 'The webhook was disabled', now: new Date(this.core.clock.now()) };
        await haltAndTally(
          session,
          halts.map(({ deliveryId }) => deliveryId),
          halt,
        );
      }
      return results;
    }
  }

  /** The usual case, which needs no transaction around it. Null, with nothing stored, if these calls do. */
  private async storeInOneStatement(calls: NewEvent[][]): Promise<Results | null> {
    const { hot } = this.core;
    const tenantIds = tenantsOf(calls);
    const routes = this.routes.cached(tenantIds);
    if (routes.size < tenantIds.length) return null;
    const { plan, results } = await this.plan(hot, routes, calls);
    return plan.halts.length === 0 && (await this.insert(hot, routes, plan)) ? results : null;
  }

  private async plan(
    session: Session,
    routes: Map<string, Route>,
    calls: NewEvent[][],
  ): Promise<{ plan: Plan; results: Results }> {
    const keyed = calls.flatMap((call) => call.filter(({ idempotencyKey }) => idempotencyKey !== null));
    const plan = new Plan(this.core, routes, await findOriginals(session, keyed));
    return { plan, results: calls.map((call) => plan.add(call)) };
  }

  /** False, with nothing stored, if a route was out of date. */
  private async insert(session: Session, routes: Map<string, Route>, { events, deliveries }: Plan): Promise<boolean> {
    if (events.length === 0) return true;
    const tenants = tenantsOf([events]).map((id) => ({ id, revision: routes.get(id)!.tenant?.revision ?? 0 }));
    const stale = await insertEvents(session, { tenants, events, deliveries });
    this.routes.forget(stale);
    return stale.length === 0;
  }
}

function tenantsOf(calls: NewEvent[][]): string[] {
  return distinct(calls.flatMap((call) => call.map(({ tenantId }) => tenantId)));
}
