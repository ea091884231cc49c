/** Recoveries: sending a webhook the events that it missed, at a chosen pace. */
export type { RecoveryDeps } from './deps.ts';
export type { Preview } from './preview.ts';
export { asEventId } from './range.ts';
export {
  broadcastRecoveryChanges,
  cancelRecovery,
  findRecovery,
  listRecoveries,
  recover,
  recoveryPreview,
  watchRecoveries,
} from './recoveries.ts';
export { advanceRecoveries } from './run.ts';
export { wasRemovedDelivered } from './sql/missed.ts';
export { findSetAside } from './sql/set-aside.ts';
