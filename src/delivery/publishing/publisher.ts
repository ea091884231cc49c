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

/** The results of a call's events, or the reason why none of them was stored. */
type Result = Published[] | Refusal;

/** Nothing of the call was stored. Give it again once `until` has resolved. */
export interface Postponed {
  until: Promise<void>;
}

/** Decides which of the calls go into a plan. It may run again with a new plan. */
type Fill<Outcome> = (plan: Plan, calls: NewEvent[][]) => Outcome[] | Promise<Outcome[]>;

/** Each race that is lost means that another process has stored one of the keys, so few are lost in a row. */
const MOST_RACES = 20;
/** How long slow filters may keep the transaction of `storeFirst` waiting. */
const MOST_WAIT_MS = 1000;

const fillWithoutWaiting: Fill<Result | Postponed> = (plan, calls) =>
  calls.map((call) => {
    const until = plan.isFull ? Promise.resolve() : plan.screen(call);
    return until ? { until } : plan.add(call);
  });

function fillInOrder(mayStop: boolean): Fill<Result> {
  return async (plan, calls) => {
    const stopAt = performance.now() + MOST_WAIT_MS;
    const results: Result[] = [];
    for (const call of calls) {
      const screened = plan.screen(call);
      if (screened) await screened;
      results.push(plan.add(call));
      if (mayStop && (plan.isFull || (screened && performance.now() > stopAt))) break;
    }
    return results;
  };
}

/** Stores events with their deliveries. Every event, wherever it comes from, goes through here. */
export class Publisher {
  private readonly routes = new Routes();

  constructor(private readonly core: Pick<Core, 'hot' | 'ids' | 'clock' | 'policies'>) {}

  /** Stores the calls in one commit of their own. One that would hold the others up is postponed. */
  async commit(calls: NewEvent[][]): Promise<(Result | Postponed)[]> {
    for (let races = 0; ; races++) {
      try {
        return (
          (await this.storeInOneStatement(calls)) ??
          (await this.core.hot.transaction((session) => this.storeIn(session, calls, fillWithoutWaiting)))
        );
      } catch (error) {
        if (races === MOST_RACES || !(isUniqueViolation(error) || isDeadlock(error))) throw error;
      }
    }
  }

  /** Stores the calls in the caller's transaction. It fails with a unique violation if it loses a race for a key. */
  store(session: Session, calls: NewEvent[][]): Promise<Result[]> {
    return this.storeIn(session, calls, fillInOrder(false));
  }

  /** Like `store`, but only for as many calls, from the first on, as make a short transaction. */
  storeFirst(session: Session, calls: NewEvent[][]): Promise<Result[]> {
    return this.storeIn(session, calls, fillInOrder(true));
  }

  private async storeIn<Outcome>(session: Session, calls: NewEvent[][], fill: Fill<Outcome>): Promise<Outcome[]> {
    for (;;) {
      const routes = await this.routes.load(session, tenantsOf(calls));
      const plan = await this.emptyPlan(session, routes, calls);
      const results = await fill(plan, calls);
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
  private async storeInOneStatement(calls: NewEvent[][]): Promise<(Result | Postponed)[] | null> {
    const { hot } = this.core;
    const tenantIds = tenantsOf(calls);
    const routes = this.routes.cached(tenantIds);
    if (routes.size < tenantIds.length) return null;
    const plan = await this.emptyPlan(hot, routes, calls);
    const results = fillWithoutWaiting(plan, calls);
    return plan.halts.length === 0 && (await this.insert(hot, routes, plan)) ? results : null;
  }

  private async emptyPlan(session: Session, routes: Map<string, Route>, calls: NewEvent[][]): Promise<Plan> {
    const keyed = calls.flatMap((call) => call.filter(({ idempotencyKey }) => idempotencyKey !== null));
    return new Plan(this.core, routes, await findOriginals(session, keyed));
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
