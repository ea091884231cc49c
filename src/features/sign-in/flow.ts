import { types } from 'node:util';
import { messageOf, Refusal } from '../../base/errors.ts';
import type { SignInFailure } from '../../base/sign-in.ts';
import { newSessionToken, startSession } from '../keys/index.ts';
import { identify, type Claims } from './claims.ts';
import type { SignInDeps } from './deps.ts';
import { scopesFor } from './grants.ts';
import type { Checks } from './provider.ts';

export const SIGN_IN_WITHIN_MS = 15 * 60_000;

const SEALED_AS = 'a sign-in';

/** A sign-in under way. The browser holds it, sealed, so any process can finish it and a stranger stores nothing. */
interface Pending {
  checks: Checks;
  token: string;
  returnTo: string;
  expiresAtMs: number;
}

type Outcome = { returnTo: string } & ({ secret: string } | { failure: SignInFailure });

function redirectUri({ publicUrl }: SignInDeps): string {
  return `${publicUrl}/auth/callback`;
}

function messagesOf(error: unknown): string[] {
  return types.isNativeError(error) ? [messageOf(error), ...messagesOf(error.cause)] : [];
}

/** The library's errors hold whole responses, with tokens, so only their words are logged. */
function logFailure({ log }: SignInDeps, error: unknown): void {
  const { error: code, error_description: description, status } = error as Record<string, unknown>;
  log.warn({ reason: messagesOf(error).join(': '), status, code, description }, 'A sign-in failed at the provider');
}

/** `token` is the page's half of the session. It works once the sign-in has finished. */
export async function beginSignIn(
  deps: SignInDeps,
  returnTo: string,
): Promise<{ url: string; token: string; sealed: string }> {
  const { url, checks } = await deps.provider.authorize(redirectUri(deps)).catch((error: unknown) => {
    logFailure(deps, error);
    throw new Refusal('UNAVAILABLE', "The sign-in provider cannot be used just now. The server's log says why.");
  });
  const token = newSessionToken();
  const pending: Pending = { checks, token, returnTo, expiresAtMs: deps.clock.now() + SIGN_IN_WITHIN_MS };
  return { url, token, sealed: deps.vault.seal(pending, SEALED_AS).toString('base64url') };
}

function openPending({ vault }: SignInDeps, sealed = ''): Pending | null {
  try {
    return vault.open<Pending>(Buffer.from(sealed, 'base64url'), SEALED_AS);
  } catch {
    return null;
  }
}

/** `answer` is the query with which the provider sent the browser back. */
export async function finishSignIn(
  deps: SignInDeps,
  sealed: string | undefined,
  answer: URLSearchParams,
): Promise<Outcome> {
  const pending = openPending(deps, sealed);
  if (pending?.checks.expectedState !== answer.get('state')) return { returnTo: '/', failure: 'stale' };
  const { checks, token, returnTo, expiresAtMs } = pending;
  if (expiresAtMs <= deps.clock.now()) return { returnTo, failure: 'stale' };

  let claims: Claims;
  try {
    claims = await deps.provider.claimsFor(new URL(`${redirectUri(deps)}?${answer.toString()}`), checks);
  } catch (error) {
    logFailure(deps, error);
    return { returnTo, failure: answer.get('error') === 'access_denied' ? 'declined' : 'failed' };
  }

  const { person, name } = identify(claims);
  const scopes = scopesFor(deps.signIn.grants, claims);
  if (scopes.length === 0) {
    deps.log.warn({ person, claims: Object.keys(claims) }, 'A sign-in was refused, since no grant names the person');
    return { returnTo, failure: 'ungranted' };
  }
  const expiresAt = new Date(deps.clock.now() + deps.signIn.sessionLifetime);
  return { returnTo, secret: await startSession(deps, token, { person, name, scopes, expiresAt }) };
}
