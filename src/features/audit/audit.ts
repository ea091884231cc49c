import { list, type Listing, type ListRequest, type RequestContext } from '../../api/index.ts';
import type { Page } from '../../base/pages.ts';
import { maskUrlsInJson } from '../../base/url-secrets.ts';
import type { TimeRange } from '../../db/conditions.ts';
import type { Session } from '../../db/database.ts';
import { AuditEntry } from '../../entities/audit-entry.ts';
import { insertEntries } from './sql/entries.ts';
import { lockExistingTenants } from './sql/tenants.ts';

export interface AuditFilter extends TimeRange {
  tenantId?: string | null;
  subjectId?: string | null;
  action?: string | null;
  keyId?: string | null;
  person?: string | null;
}

type Actor = Pick<RequestContext, 'deps' | 'caller'>;

export interface AuditedAction {
  /** The mutation's name, or `signIn` or `signOut`. */
  action: string;
  subject?: { id?: string; tenantId?: string | null };
  /** Must hold no payload, and no secret other than in a URL, which is masked. */
  details?: object;
}

/** Records who did what, in the transaction that does it. */
export function audit(
  context: Actor,
  session: Session,
  action: string,
  subject?: AuditedAction['subject'],
  details?: AuditedAction['details'],
): Promise<void> {
  return auditAll(context, session, [{ action, subject, details }]);
}

export async function auditAll({ deps, caller }: Actor, session: Session, actions: AuditedAction[]): Promise<void> {
  // A test request can outlast the erasure of its tenant, and must not bring a trace of it back.
  const existing = await lockExistingTenants(
    session,
    actions.flatMap(({ subject }) => subject?.tenantId ?? []),
  );
  const entries = actions.map(({ action, subject: { id: subjectId, tenantId } = {}, details = {} }) => {
    const isErased = tenantId != null && !existing.has(tenantId);
    return {
      id: deps.ids.next('aud'),
      keyId: caller.id,
      keyName: caller.name,
      person: caller.person,
      action,
      ...(isErased ? { details: '{}' } : { tenantId, subjectId, details: maskUrlsInJson(JSON.stringify(details)) }),
    };
  });
  await insertEntries(session, entries);
}

const listing: Listing<AuditEntry, AuditFilter> = {
  entity: AuditEntry,
  narrow(where, filter) {
    where
      .idIs('tenant_id', filter.tenantId)
      .idIs('subject_id', filter.subjectId)
      .idIs('action', filter.action)
      .idIs('key_id', filter.keyId)
      .given('lower(person) = lower(?)', filter.person?.trim())
      .madeWithin('aud', filter);
  },
};

export async function listAuditLog(
  context: RequestContext,
  request: ListRequest<AuditFilter>,
): Promise<Page<AuditEntry>> {
  const page = await list(context, listing, request);
  // The entries that 0.1.0 stored hold whole URLs.
  for (const entry of page.nodes) entry.details = maskUrlsInJson(entry.details);
  return page;
}
