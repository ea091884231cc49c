import type { Clock } from '../base/clock.ts';
import { Refusal } from '../base/errors.ts';
import type { Ids } from '../base/ids.ts';
import type { Limits } from '../base/limits.ts';
import type { Database } from '../db/database.ts';
import type { ApiKey } from '../entities/api-key.ts';
import type { Answer } from './quotas/answer.ts';
import type { Quota } from './quotas/quota.ts';

/** What every use case has. Each feature's `deps.ts` adds what else it uses. */
export interface ApiDeps {
  db: Database;
  clock: Clock;
  ids: Ids;
  limits: Limits;
}

/** One API request or WebSocket operation. Every use case takes it first, and resolvers get it as their context. */
export interface RequestContext<Deps extends ApiDeps = ApiDeps> {
  /** Its `db` is `quota.db`, which uses only the tenant's share of the pool. */
  readonly deps: Deps;
  readonly caller: ApiKey;
  readonly quota: Quota;
  /** Belongs to `data-loaders.ts`. Made on first use, so that a `publish` pays nothing for it. */
  loaders?: Map<unknown, unknown>;
  /** Set while a GraphQL operation or one update of it is being answered. */
  answer?: Answer;
}

export function found<Row>(row: Row | null | undefined, thing: string): Row {
  if (row) return row;
  throw new Refusal('NOT_FOUND', `There is no ${thing} with that id. Check the id, and the tenant of your key.`);
}
