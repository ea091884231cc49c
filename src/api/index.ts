export { checkEmails, within } from './checks.ts';
export { found, type ApiDeps, type RequestContext } from './context.ts';
export { batched, finderOf, inOrderOf } from './data-loaders.ts';
export { grantedTo, keepGranted } from './grants.ts';
export { list, listWithin, type Listing, type ListRequest } from './listing.ts';
export { shownAttempts, shownPayload, shownText, shownUrl } from './masking.ts';
export { payloadIn, reserve } from './payloads.ts';
export {
  checkConfinable,
  hasScope,
  isVisibleTo,
  keepVisible,
  refusalOfKey,
  sessionEnded,
  requireScope,
  tenantFor,
  visibleTo,
} from './permissions.ts';
export { Answer } from './quotas/answer.ts';
export type { Hold } from './quotas/byte-budget.ts';
export { withConnectionLimit } from './quotas/database.ts';
export { Quota, Quotas } from './quotas/quota.ts';
export { Throttle } from './quotas/throttle.ts';
export { Broadcast, type BroadcastDeps } from './subscriptions/broadcast.ts';
