import type { IncomingHttpHeaders } from 'node:http';
import { refusalOfKey, sessionEnded, type RequestContext } from '../../api/index.ts';
import { Refusal } from '../../base/errors.ts';
import type { ApiKey } from '../../entities/api-key.ts';
import { SESSION_PREFIX } from '../../base/sign-in.ts';
import type { KeyDeps } from './deps.ts';
import { sessionCredential } from './sessions.ts';

/**
 * Makes the request context for an `Authorization` value, or refuses it. Counts towards the key's request rate.
 * Only a session needs `headers`, which are those of the request or of a WebSocket's handshake.
 */
export async function authenticate<Deps extends KeyDeps>(
  deps: Deps,
  authorization: unknown,
  headers: IncomingHttpHeaders = {},
): Promise<RequestContext<Deps>> {
  const token = bearerOf(deps, authorization, 'an API key as "Authorization: Bearer KEY"');
  const cache = deps.keyCache;
  const isSession = token.startsWith(SESSION_PREFIX);
  const credential = isSession ? sessionCredential(deps, token, headers) : token;
  const caller = cache.get(credential) ?? (await cache.load(credential));
  if (!caller && isSession) throw sessionEnded();
  if (!caller) throw new Refusal('UNAUTHENTICATED', 'This key is not known. Check that all of it was copied.');
  const refusal = refusalOfKey(deps.clock, caller);
  if (refusal) throw refusal;
  return contextFor(deps, caller);
}

/** The token in an `Authorization` value, once it is known that it can be looked up. */
export function bearerOf(deps: KeyDeps, authorization: unknown, wanted: string): string {
  const token = typeof authorization === 'string' && /^\s*bearer\s+(\S+)\s*$/i.exec(authorization)?.[1];
  if (!token) throw new Refusal('UNAUTHENTICATED', `Send ${wanted}.`);
  if (!deps.listener.isConnected) {
    throw new Refusal('UNAVAILABLE', 'The database is not available, and nothing was done. Send again shortly.');
  }
  return token;
}

/** Counts one request towards the caller's rate, and gives it the caller's quota. */
export function contextFor<Deps extends KeyDeps>(deps: Deps, caller: ApiKey): RequestContext<Deps> {
  // A portal link shares the rate of the key that made it. Otherwise a key could raise its rate by making links.
  if (caller.tenantId !== null && !deps.keyRate.allows(`${caller.makerId ?? caller.id} ${caller.tenantId}`)) {
    const most = deps.limits.tenantKeyRequestsPerSecond;
    throw new Refusal('LIMIT_EXCEEDED', `This key may make ${most} requests a second. Slow down, or use publishBatch.`);
  }
  const quota = deps.quotas.of(caller);
  return { deps: Object.assign(Object.create(deps) as Deps, { db: quota.db }), caller, quota };
}
