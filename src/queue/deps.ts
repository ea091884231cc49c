import type { Logger } from 'pino';
import type { Clock } from '../base/clock.ts';
import type { Ids } from '../base/ids.ts';
import type { Database } from '../db/database.ts';
import type { Tenant } from '../entities/tenant.ts';
import type { Webhook } from '../entities/webhook.ts';
import type { Policy } from '../policies/policy.ts';
import type { Tracing } from '../tracing/tracing.ts';

/** The policies in force in this process. */
export interface PolicyLookup {
  /** The webhook's own policy, else its tenant's, else the default. */
  inForce(webhook: Pick<Webhook, 'policyName'> | null, tenant: Pick<Tenant, 'policyName'> | null): Policy;
  /** Takes in every change that has been committed. */
  refresh(): Promise<void>;
}

export interface QueueDeps {
  /** The pool for the statements that publish and send. They never wait for a connection behind a slow list. */
  hot: Database;
  clock: Clock;
  ids: Ids;
  log: Logger;
  policies: PolicyLookup;
  tracing?: Tracing;
}
