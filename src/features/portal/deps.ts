import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { RateLimit } from '../../base/rate-limit.ts';

export interface PortalDeps extends ApiDeps {
  publicUrl?: string;
  linkRate: RateLimit;
}

export type PortalContext = RequestContext<PortalDeps>;
