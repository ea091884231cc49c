/** Publishing events through the API, and looking them up. */
export type { EventDeps } from './deps.ts';
export { eventsOldestFirst, findEvent, listEvents, lookUpEvent, payloadOf, publish, publishBatch } from './events.ts';
export { readEventsWithoutPayload } from './sql/events.ts';
