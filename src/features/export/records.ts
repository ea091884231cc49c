import { attemptId } from '../../base/ids.ts';
import type { AttemptFields } from '../../entities/attempt.ts';
import type { Delivery } from '../../entities/delivery.ts';
import type { Event } from '../../entities/event.ts';
import { headersOfAttempt } from '../deliveries/index.ts';
import type { DeliveryEvent } from './sql/export.ts';

/* The rows of an export. Fields have their GraphQL names, and a payload is a string, as it is there. */

export function eventRecord(event: Event, payload: string): object {
  const { id, tenantId, type, messageId, channels, idempotencyKey, orderingKey, createdAt } = event;
  return { id, tenantId, type, messageId, channels, idempotencyKey, orderingKey, createdAt, payload };
}

export function attemptRecord(attempt: AttemptFields, delivery: DeliveryEvent): object {
  const { deliveryId, cycle, number, isHalt, policyName, policyVersion, rule, retryAt, reason } = attempt;
  return {
    id: attemptId(deliveryId, cycle, isHalt ? 'halt' : number),
    tenantId: attempt.tenantId,
    webhookId: attempt.webhookId,
    deliveryId,
    eventId: delivery.eventId,
    cycle,
    number,
    isSuccessful: attempt.errorCode === null,
    url: attempt.url,
    requestHeaders: headersOfAttempt(attempt, delivery),
    responseStatus: attempt.responseStatus,
    responseHeaders: attempt.responseHeaders,
    responseBody: attempt.responseBody,
    errorCode: attempt.errorCode,
    error: attempt.error,
    latencyMs: attempt.latencyMs,
    decision: { policyName, policyVersion, rule, retryAt, reason },
    createdAt: attempt.createdAt,
  };
}

export function deliveryRecord(
  delivery: Delivery,
  payload: string,
  attempts: AttemptFields[],
  messageId: string | null,
): object {
  return {
    id: delivery.id,
    tenantId: delivery.tenantId,
    webhookId: delivery.webhookId,
    eventId: delivery.eventId,
    messageId,
    eventType: delivery.eventType,
    status: delivery.status,
    cycle: delivery.cycle,
    attemptCount: delivery.attemptCount,
    responseStatus: delivery.responseStatus,
    nextAttemptAt: delivery.nextAttemptAt,
    createdAt: delivery.createdAt,
    finishedAt: delivery.finishedAt,
    payload,
    attempts: attempts.map((attempt) => attemptRecord(attempt, delivery)),
  };
}
