import { messageOf } from '../base/errors.ts';
import { HookwrightError } from './errors.ts';
import type { PublishInput } from './generated/schema.ts';

/** An object or array, or JSON text. Text reaches the receiver byte for byte, so big integers survive in it. */
export type Payload = object | string;

export interface NewEvent extends Omit<PublishInput, 'payload'> {
  payload: Payload;
}

export function jsonTextOf(payload: Payload, field = 'payload'): string {
  try {
    return typeof payload === 'string' ? payload : JSON.stringify(payload);
  } catch (cause) {
    const message = `${field}: cannot be written as JSON (${messageOf(cause)}). Give it as JSON text.`;
    throw new HookwrightError('BAD_USER_INPUT', message, { cause });
  }
}

/** It starts with the time, so that new keys lie together in the service's index. */
export function uniqueKey(): string {
  // Unlike randomUUID, this is also there in a page that was not served over HTTPS.
  const random = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36).padStart(7, '0'));
  return Date.now().toString(36) + random.join('');
}

export function toInput(event: NewEvent, spareKey: string, path = ''): PublishInput {
  const payload = jsonTextOf(event.payload, `${path}payload`);
  // A message id makes a retry safe by itself.
  return { ...event, payload, idempotencyKey: event.idempotencyKey ?? (event.messageId == null ? spareKey : null) };
}
