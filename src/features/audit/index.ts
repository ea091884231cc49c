/** The audit log: who changed what through the API. */
export { audit, auditAll, type AuditedAction, listAuditLog } from './audit.ts';
