/** The audit log: who changed what through the API. */
export { audit, listAuditLog } from './audit.ts';
