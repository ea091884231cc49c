import { LRUCache } from 'lru-cache';
import { Refusal } from '../../base/errors.ts';
import type { Core } from '../../delivery/index.ts';
import type { ApiKey } from '../../entities/api-key.ts';
import { perCore, withDatabase, type Call } from '../call.ts';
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
 * tenant waits for itself alone. A key with no tenant has a quota of its own, in which nothing is refused for its number.
 */
export class Quota {
  /** For this tenant's calls: its `db` uses only a part of the pool. */
  readonly core: Core;
  readonly throttle = new Throttle();
  // Apart, so that a subscriber that has stopped reading does not hold up its tenant's publishing.
  readonly requestBytes: ByteBudget;
  readonly answerBytes: ByteBudget;
  readonly requests: Counter;
  readonly sockets: Counter;
  readonly subscriptions: Counter;

  constructor(core: Core, { tenantId }: ApiKey) {
    const { tenantApiBytes, tenantApiRequests, tenantSockets, tenantSubscriptions } = core.limits;
    const counter = (most: number, things: string): Counter =>
      new Counter(tenantId === null ? Infinity : most, `A tenant may have ${most} ${things}.`);
    this.core = withDatabase(core, withConnectionLimit(core.db));
    this.requestBytes = new ByteBudget(tenantApiBytes, abandoned);
    this.answerBytes = new ByteBudget(tenantApiBytes, abandoned);
    this.requests = counter(tenantApiRequests, 'requests under way. Wait for their answers');
    this.sockets = counter(tenantSockets, 'WebSockets open. Close one, or share it between subscriptions');
    this.subscriptions = counter(tenantSubscriptions, 'subscriptions, and a long one counts as several. End one');
  }
}

const quotasOf = perCore(
  (core) =>
    new LRUCache<string, Quota, ApiKey>({
      max: KEPT_QUOTAS,
      memoMethod: (_name, _stale, { context }) => new Quota(core, context),
    }),
);

export function quotaOf({ core, caller }: Call): Quota {
  const name = caller.tenantId === null ? `key ${caller.id}` : `tenant ${caller.tenantId}`;
  const quotas = quotasOf(core);
  return quotas.get(name) ?? quotas.memo(name, { context: caller });
}
