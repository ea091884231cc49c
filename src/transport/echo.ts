import type { Outcome } from '../base/outcome.ts';
import type { Destination } from './destination.ts';
import { MASK } from './headers.ts';

/** Shorter text turns up in responses by chance, and masking it would show what it is. */
const LEAST_CHARS = 6;
/** They name media types, which most responses repeat. */
const NOT_SECRET = new Set(['accept', 'content-type']);

/** A header's value, its token without the scheme, and the password within Basic credentials. */
function partsOf(value: string): string[] {
  const [, scheme, token] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (!token) return [value];
  if (scheme!.toLowerCase() !== 'basic') return [token];
  const [user, ...rest] = Buffer.from(token, 'base64').toString().split(':');
  return [token, rest.join(':') || user!];
}

function spellingsOf(text: string): string[] {
  const inJson = JSON.stringify(text).slice(1, -1);
  return [text, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(text)];
}

const secretsByDestination = new WeakMap<Destination, string[]>();

/** Longest first, since one may hold another. */
function secretsOf(destination: Destination): string[] {
  let secrets = secretsByDestination.get(destination);
  if (!secrets) {
    const parts = Object.entries(destination.headers).flatMap(([name, value]) =>
      NOT_SECRET.has(name) ? [] : partsOf(value),
    );
    secrets = [...new Set(parts.filter(({ length }) => length >= LEAST_CHARS).flatMap(spellingsOf))];
    secretsByDestination.set(
      destination,
      secrets.sort((one, other) => other.length - one.length),
    );
  }
  return secrets;
}

/** The log keeps only the start of a long text, which may therefore end in the middle of a secret. */
function maskCutEnd(text: string, secret: string): string {
  const start = secret.slice(0, LEAST_CHARS);
  for (let at = text.indexOf(start, text.length - secret.length); at >= 0; at = text.indexOf(start, at + 1)) {
    if (secret.startsWith(text.slice(at))) return text.slice(0, at) + MASK;
  }
  return text;
}

/** Error pages often repeat the request's headers, and the log is read by keys that may not see their values. */
export function maskEchoes(outcome: Outcome, destination: Destination): Outcome {
  const secrets = secretsOf(destination);
  if (secrets.length === 0) return outcome;
  const maskWhole = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  const mask = (text: string): string => secrets.reduce(maskCutEnd, maskWhole(text));
  const { body, error, headers } = outcome;
  const masked = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, mask(value)]));
  // The error of a redirect quotes its target, as far as that was kept.
  const quoted = headers.location ? error?.replace(headers.location, () => masked.location!) : error;
  return { ...outcome, headers: masked, body: body && mask(body), error: quoted ? maskWhole(quoted) : null };
}
