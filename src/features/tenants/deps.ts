import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import type { PolicyLookup } from '../../queue/index.ts';

export interface TenantDeps extends ApiDeps {
  /** The pool whose planner may only use indexes, for statements that run often. */
  hot: Database;
  policies: PolicyLookup;
  /** Cleared on erasure, so that the tenant's keys stop working at once. */
  keyCache: { clear(): void };
}

export type TenantContext = RequestContext<TenantDeps>;
