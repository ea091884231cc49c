/** Poll webhooks: a consumer reads its webhook's events from the feed, with a token of its own. */
export type { PollContext, PollingDeps } from './deps.ts';
export { MAX_WAIT_SECONDS, poll, type PollAnswer, type PollRequest } from './poll.ts';
export { hasAcknowledged, pollingOf, type Polling } from './progress.ts';
export { newPollTokens } from './sql/tokens.ts';
export { authenticatePoller, rotatePollToken, type PollToken } from './tokens.ts';
export { WaitingPolls } from './waiting-polls.ts';
