import type { Destination, PreparedMessage } from '../../destinations/index.ts';
import { secretsInHeaders } from '../../transport/echo.ts';
import { MASK } from '../../transport/index.ts';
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
  { identity, body, orderingKey, timeoutMs, responseBodyChars }: UnsignedMessage,
): PreparedRequest {
  const nowMs = clock.now();
  const { destination, sign, safeToLog } = targets.open(target, nowMs);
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
    destination,
    message: { headers, signerSecrets, body, orderingKey, timeoutMs, responseBodyChars },
    loggedHeaders: Object.assign(loggedHeaders, destination.maskedHeaders),
  };
}
