import type { IncomingHttpHeaders } from 'node:http';
import { assertInputObjectType } from 'graphql';
import { badInput, Refusal } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import { schema } from '../../resolvers/index.ts';
import type { PublishInput } from '../../schema/events.ts';
import { SMALL_REQUEST_BYTES } from '../json-limits.ts';

/** The fields of PublishInput that are query parameters. */
export const EVENT_PARAMETERS = Object.values(assertInputObjectType(schema.getType('PublishInput')).getFields()).filter(
  ({ name }) => name !== 'payload',
);

/** Those that the events of a batch can share. */
export const BATCH_PARAMETERS = EVENT_PARAMETERS.filter(({ name }) => name !== 'messageId');

/** The fields of PublishInput that headers give. */
export function inputInHeaders(headers: IncomingHttpHeaders): Partial<PublishInput> {
  const { 'idempotency-key': key, traceparent } = headers as Record<string, string | undefined>;
  const input: Partial<PublishInput> = { traceparent };
  if (key !== undefined) {
    // Clients disagree on the encoding of a header, so the same key could arrive as two.
    if (/[^ -~]/.test(key)) throw badInput('Idempotency-Key', 'is not ASCII. Give it as ?idempotencyKey= instead.');
    input.idempotencyKey = key;
  }
  return input;
}

/** Refuses, before it is parsed, JSON that is too large to hold a valid payload even if escapes have tripled it. */
export function checkEnvelopeSize(field: string, bytes: number, { payloadBytes }: Limits): void {
  if (bytes <= 3 * payloadBytes + SMALL_REQUEST_BYTES) return;
  const problem = `has ${bytes} bytes, and the limit for a payload is ${payloadBytes}. Send less, such as a link to the data.`;
  throw new Refusal('LIMIT_EXCEEDED', `${field}: ${problem}`);
}
