import { groupBy } from '../base/collections.ts';
import { isOperational } from '../base/event-types.ts';
import type { Session } from '../db/database.ts';
import type { Policy } from '../policies/index.ts';
import type { QueueDeps } from './deps.ts';
import { raiseNotices } from './raise-notices.ts';
import { insertUnsent, openFilterIncidents, type UnsentDelivery } from './sql/fail-unsent.ts';
import type { DeliveryRow } from './sql/insert-events.ts';
import type { NewNotice } from './sql/notices.ts';

/** A filter's incident, which has one notice, ends when the filter is changed or after this long. */
const FILTER_INCIDENT_MS = 24 * 3_600_000;

type NewDelivery = Omit<DeliveryRow, 'key'>;

/** For a disabled webhook whose policy records new events as failed. */
export function disabledFailure(delivery: NewDelivery, { name, version }: Policy): UnsentDelivery {
  const reason = 'The webhook was disabled';
  return { ...delivery, errorCode: 'HALTED', reason, policyName: name, policyVersion: version };
}

/**
 * Sending the event could leak it, and dropping it could lose it, so it fails where someone can see it and resend it.
 */
export function filterFailure(delivery: NewDelivery, { name, version }: Policy, error: string): UnsentDelivery {
  const reason = `The filter could not decide: ${error}`;
  return { ...delivery, errorCode: 'FILTER', reason, policyName: name, policyVersion: version };
}

const FAILURES = {
  filter: { kind: 'FILTER_UNDECIDED', what: 'could not decide' },
  transform: { kind: 'TRANSFORM_FAILED', what: 'failed' },
} as const;

/** The expression's error may quote the payload, so it stays out of the notice, which is mailed. */
export function unsentNotice(
  expression: keyof typeof FAILURES,
  { id, tenantId, webhookId, eventType }: Omit<NewDelivery, 'eventId'>,
): NewNotice {
  const { kind, what } = FAILURES[expression];
  const message =
    `The ${expression} ${what} on an event of type ${eventType}, so the delivery ${id} failed unsent, as will any ` +
    `others like it. The delivery has the reason. Mend the ${expression}, and then retry the failed deliveries.`;
  return { kind, tenantId, webhookId, message, isQuiet: isOperational(eventType) };
}

/** Stores new deliveries as failed, in the caller's transaction. They do not count against their receivers. */
export async function failUnsent(
  deps: Pick<QueueDeps, 'ids' | 'clock'>,
  session: Session,
  deliveries: UnsentDelivery[],
): Promise<void> {
  if (deliveries.length === 0) return;
  const now = new Date(deps.clock.now());
  await insertUnsent(session, deliveries, now);

  const undecided = groupBy(
    deliveries.filter(({ errorCode }) => errorCode === 'FILTER'),
    ({ webhookId }) => webhookId,
  );
  if (undecided.size === 0) return;
  const since = new Date(now.getTime() - FILTER_INCIDENT_MS);
  const opened = await openFilterIncidents(session, [...undecided.keys()], { since, now });
  await raiseNotices(
    deps,
    session,
    [...opened].map((webhookId) => unsentNotice('filter', undecided.get(webhookId)![0]!)),
  );
}
