import type { RequestContext } from '../api/index.ts';
import type { DeliveryDeps } from '../features/deliveries/index.ts';
import type { EventTypeDeps } from '../features/event-types/index.ts';
import type { EventDeps } from '../features/events/index.ts';
import type { FeedDeps } from '../features/feed/index.ts';
import type { KeyDeps } from '../features/keys/index.ts';
import type { NoticeDeps } from '../features/notices/index.ts';
import type { OutboxDeps } from '../features/outbox/index.ts';
import type { PolicyDeps } from '../features/policy-store/index.ts';
import type { PollingDeps } from '../features/polling/index.ts';
import type { PortalDeps } from '../features/portal/index.ts';
import type { RecoveryDeps } from '../features/recovery/index.ts';
import type { RetentionDeps } from '../features/retention/index.ts';
import type { SettingsDeps } from '../features/settings/index.ts';
import type { SimulationDeps } from '../features/simulation/index.ts';
import type { TenantDeps } from '../features/tenants/index.ts';
import type { WebhookDeps } from '../features/webhooks/index.ts';

/** What the features behind the schema need between them. */
export type ResolverDeps = KeyDeps &
  PortalDeps &
  TenantDeps &
  PolicyDeps &
  SimulationDeps &
  SettingsDeps &
  WebhookDeps &
  EventDeps &
  EventTypeDeps &
  FeedDeps &
  PollingDeps &
  DeliveryDeps &
  RecoveryDeps &
  RetentionDeps &
  NoticeDeps &
  OutboxDeps;

export interface Context extends RequestContext<ResolverDeps> {
  /** The HTTP header, unchecked, for events that are published without one. Set only while tracing is on. */
  traceparent?: string;
}
