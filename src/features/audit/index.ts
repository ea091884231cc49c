export { audit, listAuditLog } from './audit.ts';
