import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';

export interface TenantDeps extends ApiDeps {
  hot: Database;
  keyCache: { clear(): void };
}

export type TenantContext = RequestContext<TenantDeps>;
