import { unescape } from 'node:querystring';

/** Stands in for a credential wherever one is shown. */
export const MASK = '****';

/** Splits the text as written, since the URL parser would re-encode it. It matches any text, a relative URL too. */
const PARTS = /^(?:((?:[a-z][a-z\d+.-]*:)?\/\/)(?:([^/?#]*)@)?([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is;
/** Punctuation at the end belongs to the sentence. */
const URL_IN_TEXT = /https?:\/\/[^\s"<>]*[^\s"<>.,;:!?)']/gi;

/** More than a pre-signed URL has. Every response is searched for each, so a URL must not be able to name hundreds. */
const MAX_SECRETS = 24;
const LEAST_TOKEN_CHARS = 6;
/** What people name routes with: `orders`, `sendMessage`, `oauth2`, `API`, `v1beta1`, `2024`. */
const WORD = /^(?:[A-Za-z][a-z]{0,14}(?:[A-Z][a-z]{2,14})*\d{0,2}|[A-Z]{1,5}|v\d+[a-z]{1,5}\d?|\d{0,4})$/;
const UNPRONOUNCEABLE = /[b-df-hj-np-tv-xz]{6}/;
/** Zapier's code can be a few letters, so only its place after the account's number tells it from a word. */
const BEFORE_TOKEN = /^(?:\d{5,}|key|token|secret)$/i;
const ROUTE_WORD = /^(?:(?:web)?hooks?|events?|callbacks?)$/i;

type Replace = (secret: string) => string;

function looksRandom(text: string): boolean {
  if (text.length < LEAST_TOKEN_CHARS) return false;
  return text.split(/[-_.]/).some((piece) => !WORD.test(piece) || UNPRONOUNCEABLE.test(piece));
}

function replaceInPath(path: string, replace: Replace): string {
  const isToken = (segment: string, before = ''): boolean =>
    looksRandom(segment) || (BEFORE_TOKEN.test(before) && !ROUTE_WORD.test(segment));
  return path
    .split('/')
    .map((segment, index, all) => (isToken(segment, all[index - 1]) ? replace(segment) : segment))
    .join('/');
}

/** A parameter with no name is a value, and so is base64 whose padding makes it look like a name. */
function replaceInQuery(query: string, replace: Replace): string {
  return query.replace(/[^&]+/g, (parameter) => {
    const [, name, value = ''] = /^([^=]*)=(.*)$/s.exec(parameter) ?? [];
    if (name === undefined || (/^=?$/.test(value) && looksRandom(name))) return replace(parameter);
    return `${name}=${replace(value)}`;
  });
}

/** Gives the URL with each part that may be a secret replaced, from left to right, and all else as written. */
function replaceSecrets(url: string, replacement: Replace): string {
  const replace: Replace = (part) => part && replacement(part);
  const [, scheme = '', user, host = '', path = '', query, fragment] = PARTS.exec(url)!;
  return [
    scheme,
    user === undefined ? '' : `${user.replace(/[^:]+/g, replace)}@`,
    host,
    replaceInPath(path, replace),
    query === undefined ? '' : `?${replaceInQuery(query, replace)}`,
    fragment === undefined ? '' : `#${replace(fragment)}`,
  ].join('');
}

/** Masks the user name, password, query values, fragment and token-like path segments. The URL may be relative. */
export function maskUrl(url: string): string {
  return replaceSecrets(url, () => MASK);
}

/** Masks each http or https URL in a text as `maskUrl` does. */
export function maskUrlsIn(text: string): string {
  return text.replace(URL_IN_TEXT, maskUrl);
}

/** Masks the URLs in the strings of a JSON text that we wrote. A field named `url` is one URL, whatever it holds. */
export function maskUrlsInJson(json: string): string {
  return JSON.stringify(JSON.parse(json), (name, value: unknown) => {
    if (typeof value !== 'string') return value;
    return name === 'url' ? maskUrl(value) : maskUrlsIn(value);
  });
}

/** What `maskUrl` hides, however short, both as written and percent-decoded. The longest come first. */
export function secretsInUrl(url: string): string[] {
  const secrets = new Set<string>();
  replaceSecrets(url, (secret) => {
    if (secret !== MASK) secrets.add(secret).add(unescape(secret));
    return secret;
  });
  return [...secrets].sort((one, other) => other.length - one.length).slice(0, MAX_SECRETS);
}
