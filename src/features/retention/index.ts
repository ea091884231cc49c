export type { RetentionDeps } from './deps.ts';
export { Retention } from './retention.ts';
export { confirmRetention, describeUnconfirmed } from './unconfirmed.ts';
