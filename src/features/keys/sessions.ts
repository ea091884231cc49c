import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { parseCookie } from 'cookie';
import { sessionEnded } from '../../api/index.ts';
import { Refusal } from '../../base/errors.ts';
import { SESSION_PREFIX } from '../../base/sign-in.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { audit } from '../audit/index.ts';
import { hashOf } from './cache.ts';
import type { KeyContext, KeyDeps } from './deps.ts';
import { revoke } from './keys.ts';
import { revokeOtherSessions } from './sql/sessions.ts';

/*
 * A session is a key that belongs to a person, so it expires, is revoked and ends its subscriptions as any key does.
 * Its credential has two halves. The secret is in an httpOnly cookie, which no script can read. The token is held by
 * the dashboard and sent in place of a key, so a request that another page makes the browser send is worth nothing.
 */

export const SESSION_COOKIE = 'hookwright_session';

export function newSessionToken(): string {
  return SESSION_PREFIX + randomBytes(24).toString('hex');
}

/**
 * No bearer token holds a space, so this cannot be sent as a key. With the fingerprint, a process refuses even the
 * sessions that one with older settings makes during a rolling restart.
 */
function credentialOf({ signInFingerprint }: KeyDeps, token: string, secret: string): string {
  return `${token} ${secret} ${signInFingerprint}`;
}

/** Browsers set these headers themselves. A GET from the same origin has no `Origin`. */
export function requireOwnOrigin({ publicUrl }: KeyDeps, headers: IncomingHttpHeaders): void {
  const own = new URL(publicUrl!).origin;
  const { origin = own, 'sec-fetch-site': site = 'same-origin' } = headers;
  if (origin === own && site === 'same-origin') return;
  throw new Refusal('FORBIDDEN', `Sign-in works only in the dashboard at ${publicUrl}. Open it there, or use a key.`);
}

/** What to look the session of a request up by. */
export function sessionCredential(deps: KeyDeps, token: string, headers: IncomingHttpHeaders): string {
  const secret = parseCookie(headers.cookie ?? '')[SESSION_COOKIE];
  if (!secret) throw sessionEnded();
  requireOwnOrigin(deps, headers);
  return credentialOf(deps, token, secret);
}

/** Returns the secret for the cookie. */
export async function startSession(
  deps: KeyDeps,
  token: string,
  fields: Pick<ApiKey, 'person' | 'name' | 'scopes' | 'expiresAt'>,
): Promise<string> {
  const secret = randomBytes(24).toString('hex');
  const tokenHash = hashOf(credentialOf(deps, token, secret));
  await deps.db.transaction(async (session) => {
    const caller = session.orm.create(ApiKey, {
      ...fields,
      id: deps.ids.next('key'),
      tokenHash,
      tenantId: null,
      signInFingerprint: deps.signInFingerprint,
    });
    await session.orm.insert(ApiKey, caller);
    await audit({ deps, caller }, session, 'signIn', caller, { scopes: caller.scopes });
  });
  return secret;
}

/** Run at start, so that a grant that was taken out of the settings stops working at once. */
export function endOutdatedSessions({ db, clock, signInFingerprint }: KeyDeps): Promise<void> {
  return revokeOtherSessions(db, signInFingerprint ?? null, new Date(clock.now()));
}

export async function endSession(context: KeyContext): Promise<void> {
  const { id, person } = context.caller;
  if (!person) throw new Refusal('FORBIDDEN', 'This is a key, not a session. To end it, use revokeApiKey.');
  await revoke(context, { id }, 'signOut');
}
