/** Deletes the deliveries, events and other rows that have been kept for long enough. */
export type { RetentionDeps } from './deps.ts';
export { Retention } from './retention.ts';
export { confirmRetention, describeUnconfirmed } from './unconfirmed.ts';
