export type { Destination, PreparedMessage } from './destination.ts';
export { Destinations } from './destinations.ts';
