import type { Session } from '../../../db/database.ts';
import { isWithheldSql } from '../../../db/grants.ts';
import type { Delivery, DeliveryState } from '../../../entities/delivery.ts';

export interface DeliveryChange extends DeliveryState {
  id: string;
  webhookId: string;
}

function dateOf(seconds: string | undefined): Date | null {
  return seconds ? new Date(Math.round(Number(seconds) * 1000)) : null;
}

/** Reads what the trigger `announce_deliveries` writes. */
export function parseDeliveryChanges(text: string): DeliveryChange[] {
  return text.split('\n').map((line) => {
    const [id, webhookId, cycle, attemptCount, responseStatus, nextAttemptAt, deliveredAt, failedAt] = line.split(',');
    return {
      id: id!,
      webhookId: webhookId!,
      cycle: Number(cycle),
      attemptCount: Number(attemptCount),
      responseStatus: responseStatus ? Number(responseStatus) : null,
      nextAttemptAt: dateOf(nextAttemptAt),
      deliveredAt: dateOf(deliveredAt),
      failedAt: dateOf(failedAt),
    };
  });
}

export const READ_FIXED_PARTS = {
  name: 'read-fixed-parts',
  text: `
    select id, tenant_id as "tenantId", event_id as "eventId", event_type as "eventType",
      idempotency_key as "idempotencyKey", message_id as "messageId",
      ${isWithheldSql('event_type', 'tenant_id')} as "isWithheld"
    from delivery left join lateral (select idempotency_key, message_id from event where id = event_id limit 1) e on true
    where id = any($1)`,
};

export interface FixedParts extends Pick<Delivery, 'id' | 'tenantId' | 'eventId' | 'eventType'> {
  /** Of its event. */
  idempotencyKey: string | null;
  messageId: string | null;
  /** Its tenant may not see its event's type. */
  isWithheld: boolean;
}

/**
 * Reads the columns that never change, which a notification leaves out. The others come from the notification, since
 * the row may already hold a later state.
 */
export function readFixedParts(session: Session, deliveryIds: string[]): Promise<FixedParts[]> {
  return session.query(READ_FIXED_PARTS, [deliveryIds]);
}

export type ChangedDelivery = Delivery & FixedParts;
