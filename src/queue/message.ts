import { attemptId, msOfId } from '../base/ids.ts';
import type { BodyFormat } from '../entities/webhook.ts';
import type { Message } from '../transport/index.ts';

/** The ids of one request. They are derived, when sending and again when the log is read, and never stored. */
export type Identity = Pick<Message, 'id' | 'attemptId' | 'deliveryId' | 'eventType'>;

export interface Content {
  eventId: string;
  eventType: string;
  payload: string;
}

interface Attempted {
  deliveryId: string;
  eventId: string;
  eventType: string;
  batchId: string | null;
  cycle: number;
}

export function identityOf({ deliveryId, eventId, eventType, batchId, cycle }: Attempted, number: number): Identity {
  // A manual retry forms a new batch, so a batch has one cycle.
  if (batchId) return { id: batchId, attemptId: attemptId(batchId, 1, number), deliveryId: null, eventType: null };
  return { id: eventId, attemptId: attemptId(deliveryId, cycle, number), deliveryId, eventType };
}

export function headersOf({ id, attemptId, deliveryId, eventType }: Identity): Record<string, string> {
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    'user-agent': 'Hookwright',
    'webhook-id': id,
    'webhook-attempt-id': attemptId,
  };
  if (deliveryId) headers['webhook-delivery-id'] = deliveryId;
  if (eventType) headers['webhook-event-type'] = eventType;
  return headers;
}

/** Events that are sent one after another are often of one millisecond, and formatting a date is slow. */
let latest = { timeMs: NaN, text: '' };

function timestampOf(eventId: string): string {
  const timeMs = msOfId(eventId);
  if (timeMs !== latest.timeMs) latest = { timeMs, text: new Date(timeMs).toISOString() };
  return latest.text;
}

function envelopeOf({ eventId, eventType, payload }: Content): string {
  const timestamp = timestampOf(eventId);
  return `{"event_id":"${eventId}","type":${JSON.stringify(eventType)},"timestamp":"${timestamp}","data":${payload}}`;
}

/** Payloads are spliced in as text, so that they arrive byte for byte. Only BATCH holds more than one. */
export function bodyOf(format: BodyFormat, contents: Content[]): string {
  if (format === 'BATCH') return `[${contents.map(envelopeOf).join(',')}]`;
  return format === 'RAW' ? contents[0]!.payload : envelopeOf(contents[0]!);
}

/** No less than the bytes that an event adds to the body of a batch. */
export function sizeInBatch(eventType: string, payloadBytes: number): number {
  return 128 + 2 * eventType.length + payloadBytes;
}
