/** Relays the events that applications write to an outbox table, and keeps the rows that it must refuse. */
export { publishDeferredEvents } from './deferred.ts';
export type { OutboxDeps } from './deps.ts';
export {
  countRefusedEvents,
  findRefusedEvent,
  listRefusedEvents,
  refusedPayloadOf,
  settleRefusedEvent,
  settleRefusedEvents,
} from './refused-events.ts';
export { Relay } from './relay.ts';
export { ownSource, remoteSource } from './sources.ts';
export { findAliases } from './sql/imports.ts';
export { EVERYONE, installSql } from './sql/install.ts';
export { takeNewRefusals, type NewRefusal } from './sql/refused.ts';
export { RemoteDatabase } from './sql/remote.ts';
export type { Queries } from './sql/rows.ts';
