import { LRUCache } from 'lru-cache';
import { Refusal } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import type { Database } from '../../db/database.ts';
import type { ApiKey } from '../../entities/api-key.ts';
import { ByteBudget } from './byte-budget.ts';
import { Counter } from './counter.ts';
import { withConnectionLimit } from './database.ts';
import { Throttle } from './throttle.ts';

const KEPT_QUOTAS = 10_000;

function abandoned(): Refusal {
  return new Refusal('UNAVAILABLE', 'The operation was given up, since its caller has gone.');
}

/**
 * What one tenant's keys may take of this process through the API. Past its share of time, memory or connections, a
 * tenant waits for itself alone. A key with no tenant has a quota of its own, with no limit on how much it has open.
 */
export class Quota {
  /** Uses only a part of the pool. */
  readonly db: Database;
  readonly throttle = new Throttle();
  // Separate budgets, so that a subscriber that has stopped reading does not hold up its tenant's publishing.
  readonly requestBytes: ByteBudget;
  readonly answerBytes: ByteBudget;
  readonly requests: Counter;
  readonly sockets: Counter;
  readonly subscriptions: Counter;

  constructor(
    db: Database,
    readonly limits: Limits,
    { tenantId }: ApiKey,
  ) {
    const { tenantApiBytes, tenantApiRequests, tenantSockets, tenantSubscriptions } = limits;
    const counter = (most: number, things: string): Counter =>
      new Counter(tenantId === null ? Infinity : most, `A tenant may have ${most} ${things}.`);
    this.db = withConnectionLimit(db);
    this.requestBytes = new ByteBudget(tenantApiBytes, abandoned);
    this.answerBytes = new ByteBudget(tenantApiBytes, abandoned);
    this.requests = counter(tenantApiRequests, 'requests under way. Wait for their answers');
    this.sockets = counter(tenantSockets, 'WebSockets open. Close one, or share it between subscriptions');
    this.subscriptions = counter(tenantSubscriptions, 'subscriptions, and a long one counts as several. End one');
  }
}

/** One quota for each tenant, and one for each key that has no tenant. */
export class Quotas {
  private readonly quotas = new LRUCache<string, Quota>({ max: KEPT_QUOTAS });

  constructor(
    private readonly db: Database,
    private readonly limits: Limits,
  ) {}

  of(caller: ApiKey): Quota {
    const name = caller.tenantId === null ? `key ${caller.id}` : `tenant ${caller.tenantId}`;
    let quota = this.quotas.get(name);
    if (!quota) this.quotas.set(name, (quota = new Quota(this.db, this.limits, caller)));
    return quota;
  }
}
