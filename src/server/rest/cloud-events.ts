import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { badInput } from '../../base/errors.ts';
import { membersOf } from '../../base/event-lines.ts';
import type { Limits } from '../../base/limits.ts';
import type { PublishInput } from '../../schema/events.ts';
import { BODY, decode, parseJson } from '../admission.ts';
import { variablesFrom, type QueryParameters } from '../query-filter.ts';
import { checkEnvelopeSize, EVENT_PARAMETERS } from './publish-input.ts';

/* CloudEvents 1.0, in the binary and structured modes of its HTTP binding. */

type Attributes = Record<string, unknown>;

const MAX_KEY_CHARS = 255;
const STRUCTURED = /^\s*application\/cloudevents([^;\s]*)/i;
/** An event without data. */
const NO_PAYLOAD = 'null';

/** The names of extension attributes are in lower case. `partitionkey` is the standard's own name for an ordering key. */
const FIELD_BY_ATTRIBUTE = new Map([
  ['partitionkey', 'orderingKey'],
  ...EVENT_PARAMETERS.map(({ name }) => [name.toLowerCase(), name] as const),
]);

function required(attributes: Attributes, name: string): string {
  const value = attributes[name];
  if (typeof value === 'string' && value !== '') return value;
  throw badInput(name, 'is missing from the CloudEvent. Give its specversion, id, source and type as text.');
}

/** A source is a URI reference, so the first space ends it. Any pair that would not fit or be unique so is hashed. */
function idempotencyKeyOf(source: string, id: string): string {
  const key = `${source} ${id}`;
  if (key.length <= MAX_KEY_CHARS && !source.includes(' ')) return key;
  return createHash('sha256')
    .update(JSON.stringify([source, id]))
    .digest('hex');
}

function inputOf(attributes: Attributes, payload: string): PublishInput {
  if (required(attributes, 'specversion') !== '1.0')
    throw badInput('specversion', 'is not "1.0". Send CloudEvents 1.0.');
  const idempotencyKey = idempotencyKeyOf(required(attributes, 'source'), required(attributes, 'id'));
  const fields: QueryParameters = {};
  for (const [attribute, field] of FIELD_BY_ATTRIBUTE) {
    const value = attributes[attribute];
    if (typeof value === 'string' || Number.isSafeInteger(value)) fields[field] = String(value);
    else if (value != null) throw badInput(attribute, 'is not text. Put it in quotes.');
  }
  return { type: required(attributes, 'type'), idempotencyKey, ...variablesFrom(fields, EVENT_PARAMETERS), payload };
}

/** The binding has header values percent-encoded. Some SDKs do not, so a `%` that starts no valid escape stays. */
function percentDecoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

function fromBinary(headers: IncomingHttpHeaders, body: Buffer): PublishInput {
  const attributes = Object.entries(headers)
    .filter(([name]) => name.startsWith('ce-'))
    .map(([name, value]) => [name.slice('ce-'.length), percentDecoded(String(value))] as const);
  return inputOf(Object.fromEntries(attributes), decode(BODY, body) || NO_PAYLOAD);
}

function fromStructured(body: Buffer, limits: Limits): PublishInput {
  checkEnvelopeSize(BODY, body.length, limits);
  const text = decode(BODY, body);
  const attributes = parseJson(text) as Attributes;
  if (!text.trimStart().startsWith('{')) throw badInput(BODY, 'is not a JSON object. Send one CloudEvent.');
  const { data_base64: base64 } = attributes;
  const payload =
    typeof base64 === 'string'
      ? decode('data_base64', Buffer.from(base64, 'base64'))
      : new Map(membersOf(text)).get('data');
  return inputOf(attributes, payload ?? NO_PAYLOAD);
}

/** Null if the request is no CloudEvent. The event's data is the payload, as it is written. */
export function readCloudEvent(headers: IncomingHttpHeaders, body: Buffer, limits: Limits): PublishInput | null {
  const format = STRUCTURED.exec(headers['content-type'] ?? '')?.[1];
  if (format === undefined) return 'ce-specversion' in headers || 'ce-id' in headers ? fromBinary(headers, body) : null;
  if (format.toLowerCase() === '+json') return fromStructured(body, limits);
  throw badInput('Content-Type', 'is not application/cloudevents+json. Send one CloudEvent at a time, as JSON.');
}
