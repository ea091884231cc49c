import { checkChannels } from '../../base/channels.ts';
import { badInput, messageOf, Refusal } from '../../base/errors.ts';
import { checkEventType, isOperational } from '../../base/event-types.ts';
import type { Limits } from '../../base/limits.ts';
import { checkMessageId } from '../../base/message-ids.ts';
import { checkKey, checkTenantId, isStorable } from '../../base/text.ts';
import { parseTraceparent } from '../../base/traceparent.ts';
import type { EventRow } from '../../db/event-columns.ts';
import type { SchemaCache } from '../../filters/index.ts';

export type EventInput = Pick<EventRow, 'tenantId' | 'type' | 'payload'> & {
  [Field in Exclude<keyof EventRow, 'id'>]?: EventRow[Field] | null;
};

/** An event that is fit to be stored. */
export interface NewEvent extends Omit<EventRow, 'id'> {
  /** Made when the event is stored, unless the caller has already been given one. */
  id?: string;
}

export interface Rules {
  limits: Limits;
  schemas: SchemaCache;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((child) => isDeeperThan(child, levels - 1));
  for (const key in value) if (isDeeperThan(value[key as keyof object], levels - 1)) return true;
  return false;
}

/** Returns the parsed payload, to look at. What is stored and sent is always the text. */
export function checkPayload(field: string, payload: string, limits: Limits): unknown {
  const bytes = Buffer.byteLength(payload);
  if (bytes > limits.payloadBytes) {
    const cure = 'Send less, such as a link to the data.';
    throw new Refusal(
      'LIMIT_EXCEEDED',
      `${field}: has ${bytes} bytes, and the limit is ${limits.payloadBytes}. ${cure}`,
    );
  }
  let value: unknown;
  try {
    value = JSON.parse(payload);
  } catch (error) {
    throw badInput(field, `is not JSON (${messageOf(error)}). Write JSON, such as {"total":12}.`);
  }
  if (!isStorable(payload)) throw badInput(field, 'holds half of a surrogate pair. Write it as a \\u escape.');
  if (isDeeperThan(value, limits.jsonDepth)) {
    throw new Refusal(
      'LIMIT_EXCEEDED',
      `${field}: is nested deeper than the limit of ${limits.jsonDepth} levels. Flatten it.`,
    );
  }
  return value;
}

/** A type that users may publish. Returns it trimmed. */
export function checkOwnType(field: string, text: string): string {
  const type = checkEventType(field, text);
  if (isOperational(type)) throw badInput(field, 'may not start with "hookwright.", which is kept for our own events.');
  return type;
}

/** `path` stands before each field's name in a refusal. Gives a promise only if the schema is applied in a thread. */
export function checkEvent(path: string, input: EventInput, { limits, schemas }: Rules): NewEvent | Promise<NewEvent> {
  const { payload, idempotencyKey, orderingKey, messageId, channels, traceparent } = input;
  const field = `${path}payload`;
  const type = checkOwnType(`${path}type`, input.type);
  const value = checkPayload(field, payload, limits);
  const event = {
    tenantId: checkTenantId(`${path}tenantId`, input.tenantId),
    type,
    payload,
    idempotencyKey: idempotencyKey == null ? null : checkKey(`${path}idempotencyKey`, idempotencyKey),
    orderingKey: orderingKey == null ? null : checkKey(`${path}orderingKey`, orderingKey),
    messageId: messageId == null ? null : checkMessageId(`${path}messageId`, messageId),
    channels: channels?.length ? checkChannels(`${path}channels`, channels) : [],
    traceparent: traceparent == null ? null : parseTraceparent(traceparent),
  };
  const accept = (problem: string | null): NewEvent => {
    if (problem) throw badInput(field, `does not fit the schema of ${type}: ${problem}. Change one of the two.`);
    return event;
  };
  const problem = schemas.problemOf(field, event, value);
  return problem instanceof Promise ? problem.then(accept) : accept(problem);
}
