import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { PolicyCache } from './cache.ts';

export interface PolicyDeps extends ApiDeps {
  policies: PolicyCache;
}

export type PolicyContext = RequestContext<PolicyDeps>;
