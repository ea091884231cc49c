import { STANDARD_ENVELOPE, type Envelope } from '../base/envelope.ts';
import { attemptId, msOfId } from '../base/ids.ts';
import type { Outcome } from '../base/outcome.ts';
import { inSlices, type Work } from '../base/time-slices.ts';
import type { BodyFormat } from '../entities/webhook.ts';
import { applyTransform, type TransformResult } from '../filters/index.ts';
import type { Message } from '../transport/index.ts';
import type { BodySettings } from './body-template.ts';

/** What the standard headers say of one request. It is derived, when sending and again when the log is read. */
export interface Identity extends Pick<Message, 'id' | 'attemptId' | 'deliveryId' | 'eventType'> {
  contentType: string;
}

export interface Content {
  eventId: string;
  /** The publisher's own id, which receivers get in place of `eventId`. */
  messageId: string | null;
  eventType: string;
  payload: string;
}

interface Attempted {
  deliveryId: string;
  eventId: string;
  /** The log need not give it, since an attempt that was sent with one has it among its stored headers. */
  messageId?: string | null;
  eventType: string;
  batchId: string | null;
  cycle: number;
}

export function identityOf(attempted: Attempted, number: number, format: BodyFormat | null): Identity {
  const { deliveryId, eventId, messageId, eventType, batchId, cycle } = attempted;
  const contentType = format === 'CLOUDEVENTS' ? 'application/cloudevents+json; charset=utf-8' : 'application/json';
  // A manual retry forms a new batch, so a batch has one cycle.
  if (batchId) {
    return { id: batchId, attemptId: attemptId(batchId, 1, number), deliveryId: null, eventType: null, contentType };
  }
  const id = messageId ?? eventId;
  return { id, attemptId: attemptId(deliveryId, cycle, number), deliveryId, eventType, contentType };
}

export function headersOf({ id, attemptId, deliveryId, eventType, contentType }: Identity): Record<string, string> {
  const headers: Record<string, string> = {
    'content-type': contentType,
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

/** The text that goes before each field's value, or null for a field that is left out. */
const labels = new WeakMap<Envelope, Envelope>();

function labelsOf(envelope: Envelope): Envelope {
  let known = labels.get(envelope);
  if (!known) {
    const label = (name: string | null): string | null => name && `${JSON.stringify(name)}:`;
    const { id, type, timestamp, data } = envelope;
    known = { id: label(id), type: label(type), timestamp: label(timestamp), data: label(data)! };
    labels.set(envelope, known);
  }
  return known;
}

function quotedId({ eventId, messageId }: Content): string {
  return messageId === null ? `"${eventId}"` : JSON.stringify(messageId);
}

function envelopeOf(envelope: Envelope, content: Content): string {
  const { id, type, timestamp, data } = labelsOf(envelope);
  let text = '{';
  if (id) text += `${id}${quotedId(content)},`;
  if (type) text += `${type}${JSON.stringify(content.eventType)},`;
  if (timestamp) text += `${timestamp}"${timestampOf(content.eventId)}",`;
  return `${text}${data}${content.payload}}`;
}

/** A message id is unique in its tenant, so the tenant is the source within which CloudEvents wants ids unique. */
function cloudEventOf(tenantId: string, content: Content): string {
  return (
    `{"specversion":"1.0","id":${quotedId(content)},"source":"/tenants/${encodeURIComponent(tenantId)}",` +
    `"type":${JSON.stringify(content.eventType)},"time":"${timestampOf(content.eventId)}",` +
    `"datacontenttype":"application/json","data":${content.payload}}`
  );
}

/** Its cost is the tenant's to choose, so it must run in that tenant's time slices. */
export function transformEvent(transform: string, content: Content): TransformResult {
  const { eventId, messageId, eventType: type, payload } = content;
  return applyTransform(transform, { id: messageId ?? eventId, type, timestamp: timestampOf(eventId), payload });
}

/**
 * The body for settings with no transform. Payloads are spliced in as text, so that they arrive byte for byte. Only
 * BATCH holds more than one.
 */
export function formatBody({ format, template }: BodySettings, tenantId: string, contents: Content[]): string {
  const envelope = template?.envelope ?? STANDARD_ENVELOPE;
  switch (format) {
    case 'ENVELOPE':
      return envelopeOf(envelope, contents[0]!);
    case 'BATCH':
      return `[${contents.map((content) => envelopeOf(envelope, content)).join(',')}]`;
    case 'CLOUDEVENTS':
      return cloudEventOf(tenantId, contents[0]!);
    case 'RAW':
      return contents[0]!.payload;
  }
}

/** The body for any settings. Only a transform can fail. */
export async function bodyOf(settings: BodySettings, tenantId: string, contents: Content[]): Promise<TransformResult> {
  const transform = settings.template?.transform;
  if (!transform) return { body: formatBody(settings, tenantId, contents), error: null };
  return inSlices(tenantId, transforming(transform, contents[0]!));
}

function* transforming(transform: string, content: Content): Work<TransformResult> {
  yield;
  return transformEvent(transform, content);
}

export function outcomeOfFailedTransform(error: string): Outcome {
  const reason = `The transform failed: ${error}`;
  return { status: 0, headers: {}, body: null, errorCode: 'TRANSFORM', error: reason, latencyMs: 0 };
}

/** No less than the bytes that an event adds to the body of a batch. */
export function sizeInBatch(
  { eventType, messageId, payloadBytes }: Pick<Content, 'eventType' | 'messageId'> & { payloadBytes: number },
  envelope?: Envelope | null,
): number {
  const namesBytes = envelope ? Buffer.byteLength(Object.values(labelsOf(envelope)).join('')) : 0;
  return 128 + namesBytes + 2 * (eventType.length + (messageId?.length ?? 0)) + payloadBytes;
}
