/** The catalogue of event types with their schemas and examples, and trying a filter on a payload. */
export type { EventTypeDeps } from './deps.ts';
export { deleteEventType, findEventType, listEventTypes, saveEventType } from './event-types.ts';
export { testFilter } from './test-filter.ts';
export { testTransform } from './test-transform.ts';
