export type { EventTypeDeps } from './deps.ts';
export { deleteEventType, findEventType, listEventTypes, saveEventType } from './event-types.ts';
export { testFilter } from './test-filter.ts';
