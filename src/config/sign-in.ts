import { z } from 'zod';
import { parseDuration } from '../base/duration.ts';
import { isLoopback } from '../base/hosts.ts';
import { SCOPES } from '../base/scopes.ts';
import { httpUrl, list, oneOf, text } from './values.ts';

const MINUTE_MS = 60_000;
const MONTH_MS = 30 * 24 * 60 * MINUTE_MS;

const issuer = httpUrl.pipe(
  z.string().refine((value) => {
    const { protocol, hostname } = new URL(value);
    return protocol === 'https:' || isLoopback(hostname.replace(/^\[|]$/g, ''));
  }, 'must start with https://, unless the provider is on this machine'),
);

const lifetime = text.transform((value, context) => {
  try {
    const ms = parseDuration(value);
    if (ms >= MINUTE_MS && ms <= MONTH_MS) return ms;
  } catch {
    // Reported below, like a duration that is out of range.
  }
  context.addIssue('must be a duration from 1m to 30d, such as 8h');
  return z.NEVER;
});

const grant = z.strictObject({
  claims: z
    .record(
      z.string(),
      z.union([text, z.number(), z.boolean()], 'must be one value; add a grant for each further one'),
      'must be an object such as { groups: "support" }',
    )
    .refine((claims) => Object.keys(claims).length > 0, 'is empty, which would let everyone in; name a claim'),
  scopes: z.array(oneOf(SCOPES), 'must be a list such as ["WEBHOOKS_READ"]').min(1, 'must name a scope'),
});

export const signIn = z.strictObject({
  issuer,
  clientId: text,
  clientSecret: text,
  clientAuthentication: oneOf(['client_secret_post', 'client_secret_basic']).default('client_secret_post'),
  providerName: text.default('single sign-on'),
  providerScopes: list(text).default(['email', 'profile']),
  sessionLifetime: lifetime.prefault('8h'),
  grants: z.array(grant, 'must be a list of { claims, scopes }').min(1, 'is empty, so nobody could sign in; add one'),
});
