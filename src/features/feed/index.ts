/** The event feed: reading events by cursor, in order and without gaps. */
export type { FeedDeps } from './deps.ts';
export { eventFeed, readFeed, type FeedEvent } from './feed.ts';
export { newHorizonLoader } from './horizon.ts';
export { positionSeen, type FeedPosition } from './sql/epochs.ts';
