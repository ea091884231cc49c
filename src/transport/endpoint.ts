import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';
import type { TlsSettings } from '../base/authentication.ts';
import type { AddressRules } from './address-rules.ts';
import { MASK } from './headers.ts';
import { hostOf, pathOf } from './url.ts';

/** Where an HTTP request goes and the credentials that it carries, worked out once. */
export interface Endpoint {
  readonly url: string;
  readonly origin: string;
  readonly host: string;
  readonly port: number;
  readonly isTls: boolean;
  readonly path: string;
  readonly rules: AddressRules;
  /** The webhook's own TLS settings, and a digest of them. */
  readonly tls?: (TlsSettings & { digest: string }) | undefined;
  /**
   * Endpoints share connections and TLS sessions only when this is equal, so none borrows another's certificate, or
   * what another's rules or authorities allowed.
   */
  readonly poolKey: string;
  /** Basic auth and custom headers, named as the user typed them. Each replaces a header of ours with that name. */
  readonly headers: Readonly<Record<string, string>>;
  /** `headers` as the log shows them, by lower-case name. */
  readonly maskedHeaders: Record<string, string>;
}

export function basicAuth(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** Takes `url` and `password` as `parseWebhookUrl` gave them, and headers that passed `checkHeader`. */
export function endpointOf(webhook: {
  url: string;
  password: string | null;
  headers: Record<string, string>;
  rules: AddressRules;
  tls?: TlsSettings | undefined;
}): Endpoint {
  const { password, rules } = webhook;
  const url = new URL(webhook.url);
  const isTls = url.protocol === 'https:';
  const tls = webhook.tls && {
    ...webhook.tls,
    digest: createHash('sha256').update(JSON.stringify(webhook.tls)).digest('base64'),
  };
  const headers = { ...webhook.headers };
  if (password !== null && !Object.keys(headers).some((name) => name.toLowerCase() === 'authorization')) {
    headers.authorization = url.password ? basicAuth(unescape(url.username), password) : basicAuth(password, '');
  }
  return {
    url: webhook.url,
    origin: url.origin,
    host: hostOf(url),
    port: Number(url.port) || (isTls ? 443 : 80),
    isTls,
    path: pathOf(webhook.url),
    rules,
    tls,
    poolKey: `${url.origin} ${rules.key}${tls ? ` ${tls.digest}` : ''}`,
    headers,
    maskedHeaders: Object.fromEntries(Object.keys(headers).map((name) => [name.toLowerCase(), MASK])),
  };
}
