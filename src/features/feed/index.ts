export type { FeedDeps } from './deps.ts';
export { eventFeed } from './feed.ts';
export { newHorizonLoader } from './horizon.ts';
