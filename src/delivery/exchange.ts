import type { Outcome } from '../base/outcome.ts';
import { maskEchoes } from '../transport/echo.ts';
import type { Core } from './core.ts';
import { headersOf, type Identity } from './message.ts';
import type { Target } from './target.ts';

export interface Request {
  identity: Identity;
  body: string;
  timeoutMs: number;
  responseBodyChars: number;
}

export interface Exchange {
  outcome: Outcome;
  /** The headers that `headersOf` cannot give again, with credentials masked. */
  loggedHeaders: Record<string, string>;
}

/** Signs and sends one request. Rejects only for a fault of our own. */
export async function exchange(
  { targets, transport, clock }: Core,
  target: Target,
  request: Request,
): Promise<Exchange> {
  const { identity, timeoutMs, responseBodyChars } = request;
  const nowMs = clock.now();
  const { destination, sign } = targets.accessTo(target, nowMs);
  const timestamp = Math.floor(nowMs / 1000);
  const body = Buffer.from(request.body);
  const { id, attemptId, deliveryId, eventType } = identity;
  const signed = sign({ id, attemptId, deliveryId, eventType, timestamp, body });
  signed['webhook-timestamp'] = String(timestamp);
  const headers = Object.assign(headersOf(identity), signed);
  const outcome = await transport.send({ destination, headers, body, timeoutMs, responseBodyChars });
  return { outcome: maskEchoes(outcome, destination), loggedHeaders: Object.assign(signed, destination.maskedHeaders) };
}
