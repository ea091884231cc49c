export { bodySettingsOf } from './body-template.ts';
export type { PolicyLookup, QueueDeps } from './deps.ts';
export { finishWithdrawals, haltWithheld } from './halt-withheld.ts';
export { haltSome, haltUndeliverable } from './halting.ts';
export { bodyOf, formatBody, headersOf, identityOf, outcomeOfFailedTransform, transformEvent } from './message.ts';
export { Meters } from './meters.ts';
export { checkEvent, checkOwnType, checkPayload, type EventInput, type NewEvent } from './publishing/check-event.ts';
export { Intake } from './publishing/intake.ts';
export type { Published } from './publishing/plan.ts';
export { Publication } from './publishing/publication.ts';
export { DELIVERIES_PER_TENANT, Publisher } from './publishing/publisher.ts';
export { alertOperator, raiseNotices, reportModuleFaults } from './raise-notices.ts';
export { releaseScheduled } from './release.ts';
export type { SenderDeps } from './sending/deps.ts';
export { prepareRequest, signRequest } from './sending/prepare.ts';
export { Sender } from './sending/sender.ts';
export { readTemplates } from './sql/body-templates.ts';
export {
  deferEvents,
  deleteDeferred,
  findDeferring,
  listDeferring,
  lockDeferred,
  readDeferred,
} from './sql/deferred.ts';
export { findUndecided } from './sql/fail-unsent.ts';
export { haltDeliveries } from './sql/halt.ts';
export { markBacklog, saveHealth } from './sql/health.ts';
export { FIND_READY, findServiceFaults } from './sql/lanes.ts';
export { lockOrder, settleOrder } from './sql/order.ts';
export { readPayloads } from './sql/read-ready.ts';
export { addDeliveries, lockQueue, makeReady, startCycles } from './sql/requeue.ts';
export { findParked } from './sql/schedule.ts';
export { loadTargets, targetOf, Targets, type Target, type TargetOptions } from './target.ts';
export { failUnsent, filterFailure } from './unsent.ts';
export { beginTenantWithdrawal, beginTypeWithdrawal } from './sql/withdrawals.ts';
