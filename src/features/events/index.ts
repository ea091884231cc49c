export type { EventDeps } from './deps.ts';
export { eventsOldestFirst, findEvent, listEvents, lookUpEvent, payloadOf, publish, publishBatch } from './events.ts';
