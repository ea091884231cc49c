import type { Outcome } from '../../base/outcome.ts';
import type { Destination, PreparedMessage } from '../../destinations/index.ts';
import { secretsInHeaders } from '../../transport/echo.ts';
import { MASK, type Signing } from '../../transport/index.ts';
import { headersOf, type Identity } from '../message.ts';
import type { Target } from '../target.ts';
import type { SenderDeps } from './deps.ts';

interface UnsignedMessage extends Omit<PreparedMessage, 'headers' | 'signerSecrets'> {
  identity: Identity;
}

interface PreparedRequest {
  destination: Destination;
  message: PreparedMessage;
  /** The headers that `headersOf` cannot give again, by lower-case name and with credentials masked. */
  loggedHeaders: Record<string, string>;
}

/** Signs a message for its target. Throws for a service fault, such as a signer that fails. */
export function prepareRequest(
  { targets, clock }: Pick<SenderDeps, 'targets' | 'clock'>,
  target: Target,
  unsigned: UnsignedMessage,
): PreparedRequest {
  const nowMs = clock.now();
  const opened = targets.open(target, nowMs);
  const { destination } = opened;
  const { message, loggedHeaders } = signRequest(opened, nowMs, unsigned);
  return { destination, message, loggedHeaders: Object.assign(loggedHeaders, destination.maskedHeaders) };
}

/** Sends with more headers, which hold no secret and have lower-case names. They give way to the webhook's own. */
export function sendWith(
  headers: Record<string, string>,
  { destination, message, loggedHeaders }: PreparedRequest,
): Promise<Outcome> {
  for (const name in headers) loggedHeaders[name] ??= message.headers[name] = headers[name]!;
  return destination.send(message);
}

export function signRequest(
  { sign, safeToLog }: { sign: Signing; safeToLog: Set<string> },
  nowMs: number,
  { identity, body, orderingKey, timeoutMs, responseBodyChars }: UnsignedMessage,
): Omit<PreparedRequest, 'destination'> {
  const timestamp = Math.floor(nowMs / 1000);
  const { id, attemptId, deliveryId, eventType } = identity;
  const signed = sign({ id, attemptId, deliveryId, eventType, timestamp, body });
  signed['webhook-timestamp'] = String(timestamp);
  const headers = headersOf(identity);
  const loggedHeaders: Record<string, string> = {};
  let signerSecrets: string[] | undefined;
  for (const name in signed) {
    const value = signed[name]!;
    const key = name.toLowerCase();
    if (key !== name) delete headers[key];
    headers[name] = value;
    const isSafe = key.startsWith('webhook-') || safeToLog.has(key);
    loggedHeaders[key] = isSafe ? value : MASK;
    if (!isSafe) (signerSecrets ??= []).push(...secretsInHeaders({ [name]: value }));
  }
  return {
    message: { headers, signerSecrets, body, orderingKey, timeoutMs, responseBodyChars },
    loggedHeaders,
  };
}
