export { checkDestination, type CheckedDestination, type DestinationInput } from './check.ts';
export type { Destination, PreparedMessage } from './destination.ts';
export { Destinations } from './destinations.ts';
export type { DestinationModule } from './module.ts';
export { isPolled } from './modules/poll.ts';
export { Producers } from './producers.ts';
export { DestinationRegistry, type DestinationDescription, type DestinationOptions } from './registry.ts';
