import type { ApiDeps, RequestContext } from '../../api/index.ts';
import type { PortalSettings } from '../../base/portal.ts';
import type { RateLimit } from '../../base/rate-limit.ts';

export interface PortalDeps extends ApiDeps {
  publicUrl?: string;
  portal: PortalSettings;
  /** Limits how many links a tenant's keys make. */
  linkRate: RateLimit;
}

export type PortalContext = RequestContext<PortalDeps>;
