/** The log of deliveries and attempts, the actions on them (retry, replay, cancel), and why one has not arrived. */
export { attemptNow, cancelDelivery, previewRetryFailed, replay, retry, retryFailed } from './actions.ts';
export { attemptsOfDelivery, lastAttemptOf, listAttempts, sentBody, sentHeaders } from './attempts.ts';
export {
  countUnfinished,
  deliveriesOfEvent,
  deliveriesOfWebhook,
  findDelivery,
  listDeliveries,
  whyWaiting,
} from './deliveries.ts';
export type { DeliveryDeps } from './deps.ts';
export { headersOfAttempt } from './logged-requests.ts';
export { broadcastDeliveryChanges, watchDeliveries } from './subscriptions.ts';
export type { WaitingFor } from './waiting.ts';
export { explainWait, whyNot, type WhyNot } from './why-not.ts';
