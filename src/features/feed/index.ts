/** The event feed: reading events by cursor, in order and without gaps. */
export type { FeedDeps } from './deps.ts';
export { eventFeed } from './feed.ts';
export { newHorizonLoader } from './horizon.ts';
