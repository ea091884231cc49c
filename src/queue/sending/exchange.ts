import type { Outcome } from '../../base/outcome.ts';
import { maskEchoes, secretsInHeaders } from '../../transport/echo.ts';
import { MASK } from '../../transport/index.ts';
import { headersOf, type Identity } from '../message.ts';
import type { Target } from '../target.ts';
import type { SenderDeps } from './deps.ts';

export interface Request {
  identity: Identity;
  body: Buffer;
  timeoutMs: number;
  responseBodyChars: number;
}

export interface Exchange {
  outcome: Outcome;
  /** The headers that `headersOf` cannot give again, by lower-case name and with credentials masked. */
  loggedHeaders: Record<string, string>;
}

/** Signs and sends one request. Rejects only for a fault of our own. */
export async function exchange(
  { targets, transport, clock }: Pick<SenderDeps, 'targets' | 'transport' | 'clock'>,
  target: Target,
  request: Request,
): Promise<Exchange> {
  const { identity, body, timeoutMs, responseBodyChars } = request;
  const nowMs = clock.now();
  const { endpoint, sign, safeToLog } = targets.accessTo(target, nowMs);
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
  const outcome = await transport.send({ endpoint, headers, body, timeoutMs, responseBodyChars });
  return {
    outcome: maskEchoes(outcome, endpoint, signerSecrets),
    loggedHeaders: Object.assign(loggedHeaders, endpoint.maskedHeaders),
  };
}
