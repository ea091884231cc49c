import { distinct } from '../../base/collections.ts';
import { timeOfId } from '../../base/ids.ts';
import { maskUrl, maskUrlsIn } from '../../base/url-secrets.ts';
import type { Session } from '../../db/database.ts';
import type { NoticeKind } from '../../entities/notice.ts';
import { OPERATOR_TENANT } from '../../entities/tenant.ts';
import type { NewEvent } from '../../queue/index.ts';
import type { NewRefusal } from '../outbox/index.ts';
import { keyOfOperatorCopy } from '../tenants/index.ts';
import { findSubscriptions, type AddressedNotice, type LastAttempt } from './sql/notices.ts';

export const DELIVERY_FAILED = 'hookwright.delivery.failed';
export const OUTBOX_REFUSED = 'hookwright.outbox.refused';

const TYPES: Partial<Record<NoticeKind, string>> = {
  FAILING: 'hookwright.webhook.failing',
  DISABLED: 'hookwright.webhook.disabled',
  RECOVERED: 'hookwright.webhook.recovered',
  FILTER_UNDECIDED: 'hookwright.webhook.filter_undecided',
  TRANSFORM_FAILED: 'hookwright.webhook.transform_failed',
  CERTIFICATE_EXPIRING: 'hookwright.webhook.certificate_expiring',
  HALTED: DELIVERY_FAILED,
};

/** The fields that only a user's events have. */
const NO_PUBLISHER = { messageId: null, channels: [], traceparent: null };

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
  const data = {
    url: url && maskUrl(url),
    occurred_at: timeOfId(id),
    message: maskUrlsIn(message),
    notice_id: id,
    ...summary,
  };
  return { type, tenantId, webhookId, sourceId: id, data };
}

export function reportOfFailure(attempt: LastAttempt): Report {
  const { tenantId, webhookId, deliveryId, cycle } = attempt;
  const data = {
    url: maskUrl(attempt.url),
    occurred_at: attempt.createdAt,
    message: maskUrlsIn(attempt.reason),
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
type Subscribers = (tenantId: string, type: string) => string[];

export async function loadSubscribers(
  session: Session,
  subjects: { tenantId: string }[],
  types: string[],
): Promise<Subscribers> {
  const tenantIds = distinct([OPERATOR_TENANT, ...subjects.map(({ tenantId }) => tenantId)]);
  const rows = await findSubscriptions(session, tenantIds, distinct(types));
  const subscribed = new Set(rows.map(({ tenantId, type }) => `${type} ${tenantId}`));
  return (tenantId, type) => distinct([tenantId, OPERATOR_TENANT]).filter((id) => subscribed.has(`${type} ${id}`));
}

function eventsOf({ type, tenantId, webhookId, sourceId, data }: Report, subscribers: Subscribers): NewEvent[] {
  return subscribers(tenantId, type).map((subscriberId) => ({
    ...NO_PUBLISHER,
    tenantId: subscriberId,
    type,
    payload: JSON.stringify({ tenant_id: tenantId, webhook_id: webhookId, ...data }),
    idempotencyKey: subscriberId === tenantId ? null : keyOfOperatorCopy(webhookId, sourceId),
    orderingKey: webhookId,
  }));
}

export function eventsOfReports(reports: Report[], subscribers: Subscribers): NewEvent[] {
  return reports.flatMap((report) => eventsOf(report, subscribers));
}

/** For the operator alone, like the list of refused rows. It leaves out the reason, which may quote the payload. */
export function eventOfRefusal({ id, tenantId, type, refusedAt }: NewRefusal): NewEvent {
  const message = 'An outbox row was refused, and has not been sent. It is kept with the reason under refusedEvents.';
  return {
    ...NO_PUBLISHER,
    tenantId: OPERATOR_TENANT,
    type: OUTBOX_REFUSED,
    payload: JSON.stringify({ tenant_id: tenantId, occurred_at: refusedAt, message, event_id: id, event_type: type }),
    // Erasing finds it by the tenant's id, which is in hex because it may hold a slash.
    idempotencyKey: keyOfOperatorCopy(Buffer.from(tenantId).toString('hex'), `${id}/${refusedAt.getTime()}`),
    orderingKey: null,
  };
}
