import { isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { badInput } from '../base/errors.ts';
import { AddressRules, LOOPBACK_NETWORKS } from './address-rules.ts';
import { MASK } from './headers.ts';

const MAX_URL_CHARS = 4096;
const LOOPBACK_RULES = new AddressRules(LOOPBACK_NETWORKS);
const PARTS = /^https?:\/\/[^/?#\\]+([/?][^#]*)?(?:#.*)?$/is;
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

/** The host as a resolver or a socket wants it: an IPv6 address has no brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** Path and query as written. The URL parser would re-encode some characters, which breaks pre-signed URLs. */
export function pathOf(text: string): string {
  const path = (PARTS.exec(text)?.[1] ?? '').replace(/[^\x21-\x7e]+/g, encodeURIComponent);
  return path.startsWith('/') ? path : `/${path}`;
}

export function isLocalhost(host: string): boolean {
  return /(^|\.)localhost\.?$/.test(host);
}

export const LOCALHOST_ADDRESSES = ['127.0.0.1', '::1'];

function parse(field: string, text: string): URL {
  if (text.length > MAX_URL_CHARS) throw badInput(field, `is too long; use at most ${MAX_URL_CHARS} characters`);
  if (UNPRINTABLE.test(text)) throw badInput(field, 'has a line break or another unprintable character; remove it');
  const scheme = /^([a-z][a-z\d+.-]{0,30}):\/\//i.exec(text)?.[1]?.toLowerCase();
  if (!scheme) throw badInput(field, 'has no scheme; start it with https:// or http://');
  if (scheme !== 'http' && scheme !== 'https') {
    throw badInput(field, `has the scheme ${scheme}:, which cannot take webhooks; use https:// or http://`);
  }
  const url = PARTS.test(text) ? URL.parse(text) : null;
  if (!url || url.port === '0') {
    throw badInput(
      field,
      'has no valid host and port; write it like https://example.com:8443/hooks, and percent-encode any / ? # or \\ in a password',
    );
  }
  return url;
}

export function checkHost(field: string, host: string, rules: AddressRules): void {
  // Other names are judged when dialled, because what they resolve to can change.
  if (!isLocalhost(host) && !isIP(host)) return;
  const addresses = isIP(host) ? [host] : LOCALHOST_ADDRESSES;
  if (addresses.some((address) => rules.allows(address))) return;
  const isLoopback = addresses.some((address) => LOOPBACK_RULES.allows(address));
  throw badInput(
    field,
    `${host} is a ${isLoopback ? 'loopback' : 'private or reserved'} address; use a public one, or add its range to ` +
      `HOOKWRIGHT_ALLOW_NETWORKS${isLoopback ? ' (on your own machine, run `hookwright serve --dev`)' : ''}`,
  );
}

/**
 * Checks a URL for saving, and parts it from its credential. `url` is safe to show. A user name that has no password
 * is a token, so it is masked and returned as `password`.
 */
export function parseWebhookUrl(
  text: string,
  rules: AddressRules,
  field = 'url',
): { url: string; password: string | null } {
  const trimmed = text.trim();
  const url = parse(field, trimmed);
  checkHost(field, hostOf(url), rules);
  const password = unescape(url.password || url.username) || null;
  if (password && UNPRINTABLE.test(password)) {
    throw badInput(field, 'has an unprintable character in its password; remove it');
  }
  const user = url.password ? `${url.username}:` : '';
  const saved = `${url.protocol}//${password ? `${user}${MASK}@` : ''}${url.host}${pathOf(trimmed)}`;
  if (saved.length > MAX_URL_CHARS) {
    throw badInput(field, `is too long once percent-encoded; use at most ${MAX_URL_CHARS} characters`);
  }
  return { url: saved, password };
}
