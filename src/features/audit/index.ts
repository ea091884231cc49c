/** The audit log: who changed what through the API. */
export { listAuditActions } from './actions.ts';
export { audit, auditAll, type AuditedAction, listAuditLog } from './audit.ts';
