import { ApiKey } from './api-key.ts';
import { Attempt } from './attempt.ts';
import { AuditEntry } from './audit-entry.ts';
import { Delivery } from './delivery.ts';
import { Event } from './event.ts';
import { EventType } from './event-type.ts';
import { Notice } from './notice.ts';
import { Poller } from './poller.ts';
import { PolicyVersion } from './policy-version.ts';
import { Recovery } from './recovery.ts';
import { RefusedEvent } from './refused-event.ts';
import { Setting } from './setting.ts';
import { Tenant } from './tenant.ts';
import { Webhook } from './webhook.ts';

export const entities = [
  ApiKey,
  Attempt,
  AuditEntry,
  Delivery,
  Event,
  EventType,
  Notice,
  PolicyVersion,
  Poller,
  Recovery,
  RefusedEvent,
  Setting,
  Tenant,
  Webhook,
];
