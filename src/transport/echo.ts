import { distinct } from '../base/collections.ts';
import type { Outcome } from '../base/outcome.ts';
import { MASK, secretsInUrl } from '../base/url-secrets.ts';
import type { Endpoint } from './endpoint.ts';
import { decode, ESCAPINGS, sourceOffsets } from './escapes.ts';
import { LEAST_CHARS, SecretFinder, type Span } from './secret-finder.ts';

/** They name media types, which most responses repeat. */
const NOT_SECRET = new Set(['accept', 'content-type']);

type Echo = Pick<Outcome, 'headers' | 'body' | 'error'>;
export type EchoMask = <Logged extends Echo>(logged: Logged) => Logged;

/** A header's value, its token without the scheme, and the password within Basic credentials. */
function partsOf(value: string): string[] {
  const [, scheme, token] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (!token) return [value];
  if (scheme!.toLowerCase() !== 'basic') return [token];
  const [user, ...rest] = Buffer.from(token, 'base64').toString().split(':');
  return [token, rest.join(':') || user!];
}

export function secretsInHeaders(headers: Readonly<Record<string, string>>): string[] {
  return Object.entries(headers).flatMap(([name, value]) => (NOT_SECRET.has(name.toLowerCase()) ? [] : partsOf(value)));
}

/** Encoders differ in what they escape and how, so the text is decoded, rather than each secret encoded. */
function find(text: string, finder: SecretFinder, escapings = ESCAPINGS): Span[] {
  const escaped = escapings.flatMap((escaping, index) => {
    const decoded = decode(text, escaping);
    const spans = decoded === text ? [] : find(decoded, finder, escapings.slice(index + 1));
    const offsets = spans.length > 0 ? sourceOffsets(text, escaping) : [];
    return spans.map(([start, end]): Span => [offsets[start]!, offsets[end]!]);
  });
  return finder.find(text).concat(escaped);
}

function maskIn(text: string, finder: SecretFinder): string {
  let masked = '';
  let at = 0;
  for (const [start, end] of find(text, finder).sort(([one], [other]) => one - other)) {
    if (start >= at) masked += text.slice(at, start) + MASK;
    at = Math.max(at, end);
  }
  return masked + text.slice(at);
}

/** Masks the secrets wherever a response repeats them: as they are, or escaped for JSON, HTML or a URL. */
export function echoMask(given: string[]): EchoMask {
  const long = given.filter(({ length }) => length >= LEAST_CHARS);
  // A form spells a space as a plus.
  const secrets = distinct(long.flatMap((secret) => [secret, secret.replaceAll(' ', '+')]));
  if (secrets.length === 0) return (logged) => logged;
  const finder = new SecretFinder(secrets);
  const mask = (text: string): string => (text.length < LEAST_CHARS ? text : maskIn(text, finder));
  return (logged) => {
    const { body, error, headers } = logged;
    const masked = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, mask(value)]));
    // The error of a redirect quotes its target, as far as that was kept.
    const quoted = headers.location ? error?.replace(headers.location, () => masked.location!) : error;
    return { ...logged, headers: masked, body: body && mask(body), error: quoted ? mask(quoted) : null };
  };
}

const masks = new WeakMap<Endpoint, EchoMask>();

/**
 * Error pages often repeat the request's URL and headers, and the log is read by keys that may not see their secrets.
 */
export function maskEchoes(outcome: Outcome, endpoint: Endpoint, signerSecrets?: string[]): Outcome {
  const secrets = (): string[] => [...secretsInHeaders(endpoint.headers), ...secretsInUrl(endpoint.url)];
  if (signerSecrets?.length) return echoMask([...secrets(), ...signerSecrets])(outcome);
  let mask = masks.get(endpoint);
  if (!mask) masks.set(endpoint, (mask = echoMask(secrets())));
  return mask(outcome);
}
