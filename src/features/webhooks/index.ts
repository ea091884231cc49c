export { checkEnabling, deleteWebhook, disable, enable } from './actions.ts';
export { shownOAuth2, shownTls, type ShownOAuth2, type ShownTls } from './authentication.ts';
export type { WebhookDeps } from './deps.ts';
export { listDestinationModules, refusePolled, shownDestination } from './destination.ts';
export { checkWebhookRules, showWebhookRules, type ShownRules } from './rules.ts';
export { maskedHeaders, publicKey } from './secrets.ts';
export { newTestRate, sendTest, type TestOutcome } from './send-test.ts';
export { serviceFaultOf, serviceFaultsOf } from './service-faults.ts';
export type { ConfiguredRules, WebhookRules } from './settings-types.ts';
export { broadcastWebhookChanges, watchWebhooks } from './subscriptions.ts';
export { enableWebhook } from './transitions.ts';
export { upsertWebhook, upsertWebhooks, type UpsertedWebhook, type UpsertReport } from './upsert.ts';
export {
  changeWebhook,
  createWebhook,
  findWebhook,
  listWebhooks,
  lockWebhook,
  refuseDeleted,
  revealSecret,
  rotateSecret,
  updateWebhook,
  type WithSecret,
} from './webhooks.ts';
