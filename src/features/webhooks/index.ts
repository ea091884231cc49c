export type { WebhookDeps } from './deps.ts';
export { maskedHeaders, publicKey } from './secrets.ts';
export { newTestRate, sendTest, type TestOutcome } from './send-test.ts';
export { enableWebhook } from './state.ts';
export { checkEnabling, deleteWebhook, disable, enable, serviceFaultOf, serviceFaultsOf } from './status.ts';
export { broadcastWebhookChanges, watchWebhooks } from './subscriptions.ts';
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
