import { badInput } from '../../base/errors.ts';
import { HardLimit } from '../../base/hard-limit.ts';
import type { Credentials, Webhook } from '../../entities/webhook.ts';
import { checkSecret, generateSecret, MASK, publicKeyOf, type SignatureScheme } from '../../transport/index.ts';
import type { WebhookContext } from './deps.ts';

const DEFAULT_OVERLAP_MS = 24 * 3_600_000;
/** Each one adds a signature to every request. */
const MAX_LIVE_SECRETS = 5;

export interface SecretInput {
  secret?: string | null;
  signatureScheme?: SignatureScheme | null;
}

export interface Rotation extends SecretInput {
  overlapMs?: number | null;
}

type Sealed = Pick<Webhook, 'id' | 'credentials'>;

export function credentialsOf({ deps }: WebhookContext, webhook: Sealed): Credentials {
  return deps.vault.open<Credentials>(webhook.credentials, webhook.id);
}

export function newestSecret(context: WebhookContext, webhook: Sealed): string {
  return credentialsOf(context, webhook).secrets[0]!.value;
}

export function publicKey(context: WebhookContext, webhook: Webhook): string | null {
  return publicKeyOf(newestSecret(context, webhook));
}

export function maskedHeaders(context: WebhookContext, webhook: Webhook): Record<string, string> {
  return Object.fromEntries(Object.keys(credentialsOf(context, webhook).headers).map((name) => [name, MASK]));
}

export function schemeOf(secret: string): SignatureScheme {
  return publicKeyOf(secret) ? 'ED25519' : 'HMAC';
}

/** The given secret, checked, or else a new one. */
export function firstSecret({ secret, signatureScheme }: SecretInput, defaultScheme: SignatureScheme = 'HMAC'): string {
  if (secret == null) return generateSecret(signatureScheme ?? defaultScheme);
  const checked = checkSecret('secret', secret);
  if (!signatureScheme || signatureScheme === schemeOf(checked)) return checked;
  throw badInput('signatureScheme', `does not fit the secret, which is for ${schemeOf(checked)}. Leave one out.`);
}

/** A new secret, then those that still sign. Rotating can shorten an older secret's life, but never lengthen it. */
export function rotate(secrets: Credentials['secrets'], rotation: Rotation, nowMs: number): Credentials['secrets'] {
  const endMs = nowMs + (rotation.overlapMs ?? DEFAULT_OVERLAP_MS);
  const value = firstSecret(rotation, schemeOf(secrets[0]!.value));
  const older = secrets
    .filter((secret) => secret.value !== value)
    .map(({ value, expiresMs }) => ({ value, expiresMs: Math.min(expiresMs ?? endMs, endMs) }))
    .filter(({ expiresMs }) => expiresMs > nowMs);
  if (older.length >= MAX_LIVE_SECRETS) {
    throw new HardLimit(
      `overlap: ${MAX_LIVE_SECRETS} secrets already sign. Wait for one to expire, or give "0s" to revoke them all.`,
    );
  }
  return [{ value, expiresMs: null }, ...older];
}
