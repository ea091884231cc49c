/** Saved policies, their versions and assignments, and the cache of the policies in force. */
export { PolicyCache, type PolicyOptions } from './cache.ts';
export { assignPolicy, deletePolicy, rollbackPolicy, savePolicy } from './changes.ts';
export { changeLifetimes, describeDeletion, findDeletion, lengthenLifetimes, moveRetention } from './deletion-guard.ts';
export type { PolicyDeps } from './deps.ts';
export { findUnrecordedChanges, recordedMs } from './lifetimes.ts';
export {
  checkAssignable,
  definitionSchema,
  draftPolicy,
  findPolicy,
  findPolicyVersion,
  listModules,
  listPolicies,
  listPolicyVersions,
  newestCatalog,
  policyInForce,
  readPolicy,
  requirePolicy,
} from './policies.ts';
export { PolicySnapshot } from './snapshot.ts';
export { OWNERS, type OwnerPolicy } from './sql/lifetimes.ts';
export { findUses, type Assignment } from './sql/policies.ts';
