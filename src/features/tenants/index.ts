/** Tenants: their settings, and erasing one with all its data. */
export { eraseTenant, saveTenant } from './changes.ts';
export type { TenantDeps } from './deps.ts';
export { eraseMarked } from './erasure.ts';
export { keyOfOperatorCopy } from './sql/erasure.ts';
export { findTenant, listTenants, lockTenant } from './tenants.ts';
export { findTenants, lockTenants, refuseErasing } from './locks.ts';
