import { distinct } from '../../base/collections.ts';
import { compilePatterns } from '../../base/event-types.ts';
import { timeOfId } from '../../base/ids.ts';
import type { Session } from '../../db/database.ts';
import { keyOfOperatorCopy } from '../../db/erasure.ts';
import { findOperationalPatterns, type AddressedNotice, type LastAttempt } from '../../db/notices.ts';
import type { NoticeKind } from '../../entities/notice.ts';
import { OPERATOR_TENANT } from '../../entities/tenant.ts';
import type { Core } from '../core.ts';
import type { NewEvent } from '../publishing/check-event.ts';

export const DELIVERY_FAILED = 'hookwright.delivery.failed';

const TYPES: Partial<Record<NoticeKind, string>> = {
  FAILING: 'hookwright.webhook.failing',
  DISABLED: 'hookwright.webhook.disabled',
  RECOVERED: 'hookwright.webhook.recovered',
  HALTED: DELIVERY_FAILED,
};

/** What happened to a webhook. It becomes an event in each tenant that subscribes to it. */
interface Report {
  type: string;
  tenantId: string;
  webhookId: string;
  /** Of the notice or attempt that it tells of. */
  sourceId: string;
  data: object;
}

export function reportOfNotice(notice: AddressedNotice): Report | undefined {
  const { id, tenantId, webhookId, url, message, haltedCount } = notice;
  const type = TYPES[notice.kind];
  if (!type || notice.isQuiet || tenantId === null || webhookId === null) return undefined;
  const summary = haltedCount !== null && { count: haltedCount, error_code: 'HALTED' };
  const data = { url, occurred_at: timeOfId(id), message, notice_id: id, ...summary };
  return { type, tenantId, webhookId, sourceId: id, data };
}

export function reportOfFailure(attempt: LastAttempt): Report {
  const { tenantId, webhookId, deliveryId, cycle } = attempt;
  const data = {
    url: attempt.url,
    occurred_at: attempt.createdAt,
    message: attempt.reason,
    count: 1,
    error_code: attempt.errorCode,
    response_status: attempt.responseStatus,
    attempt_count: attempt.number,
    delivery_id: deliveryId,
    event_id: attempt.eventId,
    event_type: attempt.eventType,
  };
  return { type: DELIVERY_FAILED, tenantId, webhookId, sourceId: `${deliveryId}/${cycle}`, data };
}

/** Gives the tenants that subscribe to a type of event about a tenant: itself, the operator's, both or neither. */
type Audience = (tenantId: string, type: string) => string[];

export async function audienceOf(session: Session, subjects: { tenantId: string }[]): Promise<Audience> {
  const tenantIds = distinct([OPERATOR_TENANT, ...subjects.map(({ tenantId }) => tenantId)]);
  const rows = await findOperationalPatterns(session, tenantIds);
  const matchers = new Map(rows.map(({ tenantId, patterns }) => [tenantId, compilePatterns(patterns)]));
  return (tenantId, type) => distinct([tenantId, OPERATOR_TENANT]).filter((id) => matchers.get(id)?.(type));
}

function eventsOf({ type, tenantId, webhookId, sourceId, data }: Report, audience: Audience): NewEvent[] {
  return audience(tenantId, type).map((hearerId) => ({
    tenantId: hearerId,
    type,
    payload: JSON.stringify({ tenant_id: tenantId, webhook_id: webhookId, ...data }),
    idempotencyKey: hearerId === tenantId ? null : keyOfOperatorCopy(webhookId, sourceId),
    orderingKey: webhookId,
  }));
}

/**
 * Takes a report, or nothing, for each of some rows. Returns how many of the rows, from the first on, it has dealt with:
 * fewer than all when many subscribers or slow filters would make the transaction too long ever to commit.
 */
export async function publishReports(
  { publisher }: Core,
  session: Session,
  audience: Audience,
  reports: (Report | undefined)[],
): Promise<number> {
  const calls = reports.map((report) => (report ? eventsOf(report, audience) : []));
  return calls.every(({ length }) => length === 0) ? calls.length : (await publisher.storeFirst(session, calls)).length;
}
