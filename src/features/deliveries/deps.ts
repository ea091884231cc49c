import type { ApiDeps, Broadcast, RequestContext } from '../../api/index.ts';
import type { Database } from '../../db/database.ts';
import type { Listener } from '../../db/listener.ts';
import type { PolicyCache } from '../policy-store/index.ts';
import type { Announced, DeliveryChange } from './sql/changes.ts';

export interface DeliveryDeps extends ApiDeps {
  hot: Database;
  listener: Listener;
  policies: PolicyCache;
  deliveryChanges: Broadcast<DeliveryChange, Announced>;
}

export type DeliveryContext = RequestContext<DeliveryDeps>;
