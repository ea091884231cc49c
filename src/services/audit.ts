import type { Page } from '../base/pages.ts';
import type { Session } from '../db/database.ts';
import { AuditEntry } from '../entities/audit-entry.ts';
import type { Call } from './call.ts';
import type { TimeRange } from './conditions.ts';
import { list, type Listing, type ListRequest } from './listing.ts';

export type { AuditEntry };

export interface AuditFilter extends TimeRange {
  tenantId?: string | null;
  subjectId?: string | null;
  action?: string | null;
}

/**
 * Records who did what, in the transaction that does it. `action` is the mutation's name.
 * `details` must hold no secret and no payload.
 */
export async function audit(
  { core, caller }: Call,
  { orm }: Session,
  action: string,
  subject: { id?: string; tenantId?: string | null } = {},
  details: object = {},
): Promise<void> {
  await orm.insert(AuditEntry, {
    id: core.ids.next('aud'),
    tenantId: subject.tenantId ?? null,
    keyId: caller.id,
    keyName: caller.name,
    action,
    subjectId: subject.id ?? null,
    details: JSON.stringify(details),
  });
}

const listing: Listing<AuditEntry, AuditFilter> = {
  entity: AuditEntry,
  narrow(where, filter) {
    where
      .idIs('tenant_id', filter.tenantId)
      .idIs('subject_id', filter.subjectId)
      .idIs('action', filter.action)
      .madeWithin('aud', filter);
  },
};

export function listAuditLog(call: Call, request: ListRequest<AuditFilter>): Promise<Page<AuditEntry>> {
  return list(call, listing, request);
}
