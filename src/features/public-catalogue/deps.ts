import type { Database } from '../../db/database.ts';
import type { WebhookRules } from '../webhooks/index.ts';

export interface PublicCatalogueDeps {
  db: Database;
  /** The documents describe the request that a webhook with the default settings gets. */
  webhookRules: WebhookRules;
}
