export { publishDeferredEvents } from './deferred.ts';
export type { OutboxDeps } from './deps.ts';
export {
  findRefusedEvent,
  listRefusedEvents,
  refusedPayloadOf,
  settleRefusedEvent,
  settleRefusedEvents,
} from './refused-events.ts';
export { Relay } from './relay.ts';
export { ownSource, remoteSource } from './sources.ts';
export { findAliases } from './sql/imports.ts';
export { takeNewRefusals, type NewRefusal } from './sql/refused.ts';
export type { Queries } from './sql/rows.ts';
