import type { ApiDeps, Broadcast, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import type { PolicyCache } from '../policy-store/index.ts';
import type { ChangedDelivery, DeliveryChange } from './sql/changes.ts';

export interface DeliveryDeps extends ApiDeps {
  /** The pool whose planner may only use indexes, for statements that run often. */
  hot: Database;
  policies: PolicyCache;
  /** Tells subscribers of changed deliveries. */
  deliveryChanges: Broadcast<DeliveryChange, ChangedDelivery>;
}

export type DeliveryContext = RequestContext<DeliveryDeps>;
