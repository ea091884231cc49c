import type { Logger } from 'pino';
import type { ApiDeps, Broadcast, RequestContext } from '../../api/index.ts';
import type { RateLimit } from '../../base/rate-limit.ts';
import type { Listener } from '../../db/listener.ts';
import type { DestinationRegistry } from '../../destinations/index.ts';
import type { Webhook } from '../../entities/webhook.ts';
import type { Targets } from '../../queue/index.ts';
import type { Vault } from '../../secrets/vault.ts';
import type { PolicyCache } from '../policy-store/index.ts';
import type { WebhookRules } from './settings-types.ts';

export interface WebhookDeps extends ApiDeps {
  listener: Listener;
  vault: Vault;
  log: Logger;
  policies: PolicyCache;
  targets: Targets;
  destinationRegistry: DestinationRegistry;
  webhookRules: WebhookRules;
  testRate: RateLimit;
  webhookChanges: Broadcast<string, Webhook>;
}

export type WebhookContext = RequestContext<WebhookDeps>;
