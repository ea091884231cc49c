import { shownUrl, hasScope } from '../../api/index.ts';
import type { Authentication, Certificates, OAuth2Client, TlsSettings } from '../../base/authentication.ts';
import { distinct } from '../../base/collections.ts';
import { badInput } from '../../base/errors.ts';
import { checkText } from '../../base/text.ts';
import { maskUrl } from '../../base/url-secrets.ts';
import type { Webhook } from '../../entities/webhook.ts';
import {
  checkClientCertificate,
  checkTrustedCa,
  MASK,
  parseWebhookUrl,
  type AddressRules,
} from '../../transport/index.ts';
import type { WebhookContext } from './deps.ts';
import { refusePlainHttp } from './rules.ts';
import { credentialsOf } from './secrets.ts';
import type { Access } from './url-and-headers.ts';

const MAX_CHARS = 4096;
/** RFC 6749, section 3.3. */
const SCOPE = /^[\x21\x23-\x5b\x5d-\x7e]+$/;

interface OAuth2Input {
  tokenUrl: string;
  clientId: string;
  clientSecret?: string | null;
  scopes?: string[] | null;
  audience?: string | null;
}

interface TlsInput {
  clientCertificate?: string | null;
  clientKey?: string | null;
  trustedCa?: string | null;
}

export interface AuthenticationInput {
  oauth2?: OAuth2Input | null;
  tls?: TlsInput | null;
}

type Stored = Authentication & { url: string };

function originOf(url: string): string {
  return new URL(url).origin;
}

function originsOf({ url, oauth2 }: Stored): string[] {
  return (oauth2 ? [url, oauth2.tokenUrl] : [url]).map(originOf);
}

/** Undefined if the stored secret is meant. */
function givenSecret(text: string | null | undefined): string | undefined {
  const secret = text?.trim();
  return secret && secret !== MASK ? secret : undefined;
}

/**
 * `oauth2` and `tls` each replace the stored one whole, but for a secret that is masked or left out. A stored secret
 * never serves a new origin: whoever moved a URL there would get the secret, its tokens, or requests in its name.
 */
export function checkAuthentication(
  context: WebhookContext,
  input: AuthenticationInput,
  rules: AddressRules,
  access: Access,
  stored?: Stored,
): Authentication {
  const { url, password, headers } = access;
  const oauth2Input =
    input.oauth2 === undefined ? stored?.oauth2 && { ...stored.oauth2, clientSecret: null } : input.oauth2;
  const oauth2 = oauth2Input ? checkOAuth2(context, oauth2Input, rules, url, stored) : undefined;
  if (oauth2 && (password !== null || Object.keys(headers).some((name) => name.toLowerCase() === 'authorization'))) {
    throw badInput('oauth2', 'sets Authorization, and so does a header or a password in the URL. Keep only one.');
  }

  const tls = input.tls === undefined ? stored?.tls : checkTls(context, input.tls ?? {}, stored?.tls);
  if (tls && !url.startsWith('https:')) {
    throw badInput('tls', 'has no effect on a plain http URL. Give an https URL, or null for tls.');
  }
  if (stored && tls?.client && !givenSecret(input.tls?.clientKey)) {
    const added = originsOf({ url, oauth2 }).find((origin) => !originsOf(stored).includes(origin));
    if (added) throw badInput('tls.clientKey', `was not saved for ${added}. Give it again, or null for tls.`);
  }
  return { oauth2, tls };
}

function checkOAuth2(
  context: WebhookContext,
  input: OAuth2Input,
  rules: AddressRules,
  url: string,
  stored?: Stored,
): OAuth2Client {
  const clientId = checkText('oauth2.clientId', input.clientId.trim(), MAX_CHARS);
  if (!clientId) throw badInput('oauth2.clientId', 'is empty. Give the id that the token server knows.');
  const scopes = distinct(checkText('oauth2.scopes', input.scopes?.join(' ') ?? '', MAX_CHARS).match(/\S+/g) ?? []);
  if (!scopes.every((scope) => SCOPE.test(scope))) {
    throw badInput('oauth2.scopes', 'has a quote, a backslash or a character beyond ASCII. Remove it.');
  }
  const audience = checkText('oauth2.audience', input.audience?.trim() ?? '', MAX_CHARS) || null;
  const tokenUrl = checkTokenUrl(context, input.tokenUrl.trim(), rules, stored?.oauth2?.tokenUrl);

  const field = 'oauth2.clientSecret';
  const given = givenSecret(input.clientSecret);
  if (given) return { tokenUrl, clientId, clientSecret: checkText(field, given, MAX_CHARS), scopes, audience };
  if (!stored?.oauth2) throw badInput(field, 'is missing, and none is stored. Give the real one.');
  const oauth2 = { tokenUrl, clientId, clientSecret: stored.oauth2.clientSecret, scopes, audience };
  const moved = originsOf({ url, oauth2 }).find((origin, index) => origin !== originsOf(stored)[index]);
  if (moved) throw badInput(field, `was not saved for ${moved}. Give it again, or null for oauth2.`);
  return oauth2;
}

function checkTokenUrl(context: WebhookContext, text: string, rules: AddressRules, stored?: string): string {
  // An unchanged URL is not judged again: the address rules may have narrowed since, and sending checks them anyway.
  if (stored && (text === stored || text === maskUrl(stored))) return stored;
  const field = 'oauth2.tokenUrl';
  const { url, password } = parseWebhookUrl(text, rules, field);
  if (password !== null) throw badInput(field, 'has a user name or password. Give them as clientId and clientSecret.');
  if (url.includes(MASK)) throw badInput(field, `has ${MASK} in it. Give the real URL.`);
  refusePlainHttp(context, url, field);
  return url;
}

function checkTls({ deps }: WebhookContext, input: TlsInput, stored?: TlsSettings): TlsSettings | undefined {
  const chain = input.clientCertificate?.trim();
  const givenKey = givenSecret(input.clientKey);
  const key = givenKey ?? stored?.client?.key;
  if (givenKey && !chain) throw badInput('tls.clientCertificate', 'is missing. Give the certificate of clientKey.');
  if (chain && !key) throw badInput('tls.clientKey', "is missing, and none is stored. Give the certificate's key.");
  const client = chain && key ? checkClientCertificate(chain, key) : null;
  const trustedCa = input.trustedCa?.trim() ? checkTrustedCa(input.trustedCa) : null;

  // One that has expired since it was saved may be given back, so that the rest of the webhook can still be changed.
  function refuseExpired(field: string, given: Certificates | null, old?: Certificates | null): void {
    if (!given || given.pem === old?.pem || given.expiresMs > deps.clock.now()) return;
    throw badInput(field, `expired on ${new Date(given.expiresMs).toISOString()}. Give a renewed one.`);
  }
  refuseExpired('tls.clientCertificate', client, stored?.client);
  refuseExpired('tls.trustedCa', trustedCa, stored?.trustedCa);
  return client || trustedCa ? { client, trustedCa } : undefined;
}

/** The columns that schedule the notices of expiry. An expiry that stays the same is not announced again. */
export function expiryColumns(tls?: TlsSettings, stored?: TlsSettings): Partial<Webhook> {
  const [client, ca] = [tls?.client?.expiresMs, tls?.trustedCa?.expiresMs];
  return {
    ...(client !== stored?.client?.expiresMs && { unannouncedClientExpiry: client ? new Date(client) : null }),
    ...(ca !== stored?.trustedCa?.expiresMs && { unannouncedCaExpiry: ca ? new Date(ca) : null }),
  };
}

export type ShownOAuth2 = Omit<OAuth2Client, 'clientId'> & { clientId: string | null };

export interface ShownTls extends Record<keyof TlsInput, string | null> {
  subject: string | null;
  expiresAt: Date | null;
  trustedCaSubject: string | null;
  trustedCaExpiresAt: Date | null;
}

/** The client's id is hidden from the same keys as the user name in a URL. */
export function shownOAuth2(context: WebhookContext, webhook: Webhook): ShownOAuth2 | null {
  const { oauth2 } = credentialsOf(context, webhook);
  if (!oauth2) return null;
  const { tokenUrl, clientId, scopes, audience } = oauth2;
  return {
    tokenUrl: shownUrl(context, tokenUrl),
    clientId: hasScope(context.caller, 'WEBHOOKS_WRITE') ? clientId : null,
    clientSecret: MASK,
    scopes,
    audience,
  };
}

export function shownTls(context: WebhookContext, webhook: Webhook): ShownTls | null {
  const { tls } = credentialsOf(context, webhook);
  if (!tls) return null;
  const { client, trustedCa } = tls;
  return {
    clientCertificate: client && client.pem,
    clientKey: client && MASK,
    subject: client && client.subject,
    expiresAt: client && new Date(client.expiresMs),
    trustedCa: trustedCa && trustedCa.pem,
    trustedCaSubject: trustedCa && trustedCa.subject,
    trustedCaExpiresAt: trustedCa && new Date(trustedCa.expiresMs),
  };
}
