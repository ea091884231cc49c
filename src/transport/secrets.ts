import { createPrivateKey, createPublicKey, randomBytes, type KeyObject } from 'node:crypto';
import { badInput } from '../base/errors.ts';

export type SignatureScheme = 'HMAC' | 'ED25519';

const PREFIXES = { HMAC: 'whsec_', ED25519: 'whsk_' };
const KEY_BYTES = 32;
/** Wider than the 24 to 64 of Standard Webhooks, so that secrets brought from another system fit. */
const MIN_HMAC_BYTES = 8;
const MAX_HMAC_BYTES = 1024;
/** What precedes the seed in the PKCS #8 form of an Ed25519 key (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export function generateSecret(scheme: SignatureScheme): string {
  return PREFIXES[scheme] + randomBytes(KEY_BYTES).toString('base64');
}

export function isEd25519(secret: string): boolean {
  return secret.startsWith(PREFIXES.ED25519);
}

/** Null unless the text is base64, padded or not. Node's own decoder would skip what it cannot read. */
function decode(text: string): Buffer | null {
  const digits = /^([A-Za-z\d+/]+)={0,2}$/.exec(text)?.[1];
  return digits && digits.length % 4 !== 1 ? Buffer.from(digits, 'base64') : null;
}

function withoutPrefix(secret: string): string {
  return secret.startsWith(PREFIXES.HMAC) ? secret.slice(PREFIXES.HMAC.length) : secret;
}

/** The bytes of a secret of the form `whsec_BASE64`, or null for any other. */
export function wrappedKeyOf(secret: string): Buffer | null {
  return secret.startsWith(PREFIXES.HMAC) ? decode(withoutPrefix(secret)) : null;
}

/** The key of `webhook-signature`: what the standard's libraries decode from the secret, or its text if they cannot. */
export function standardKeyOf(secret: string): Buffer {
  const decoded = Buffer.from(secret, 'base64');
  return wrappedKeyOf(secret) ?? (decoded.toString('base64') === secret ? decoded : Buffer.from(secret));
}

export function privateKeyOf(secret: string): KeyObject {
  const seed = Buffer.from(secret.slice(PREFIXES.ED25519.length), 'base64').subarray(0, KEY_BYTES);
  const key = Buffer.concat([PKCS8_PREFIX, seed]);
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

function publicBytesOf(secret: string): Buffer {
  return createPublicKey(privateKeyOf(secret)).export({ format: 'der', type: 'spki' }).subarray(-KEY_BYTES);
}

/** The `whpk_` key that verifies an Ed25519 secret's signatures. An HMAC secret has none. */
export function publicKeyOf(secret: string): string | null {
  return isEd25519(secret) ? `whpk_${publicBytesOf(secret).toString('base64')}` : null;
}

function checkEd25519(field: string, secret: string): string {
  const bytes = decode(secret.slice(PREFIXES.ED25519.length)) ?? Buffer.alloc(0);
  const rest = bytes.subarray(KEY_BYTES);
  if (bytes.length < KEY_BYTES || (rest.length > 0 && !rest.equals(publicBytesOf(secret)))) {
    throw badInput(
      field,
      `is not an Ed25519 key; after whsk_ give the base64 of the ${KEY_BYTES}-byte seed, alone or followed by its public key`,
    );
  }
  return PREFIXES.ED25519 + bytes.toString('base64');
}

/**
 * Checks a secret that a user brings. An HMAC secret loses the spaces around it and is otherwise kept as it is, because
 * most schemes use its very text as the key. No message repeats it.
 */
export function checkSecret(field: string, text: string): string {
  const secret = text.trim();
  if (isEd25519(secret)) return checkEd25519(field, secret);
  if (secret.startsWith('whpk_')) throw badInput(field, 'is a public key, which cannot sign; give its whsk_ secret');
  if (/[\p{Cc}\p{Cs}]/u.test(secret)) {
    throw badInput(field, 'has a line break or another character that is not text; copy it again, on one line');
  }
  const { length } = wrappedKeyOf(secret) ?? Buffer.from(withoutPrefix(secret));
  if (length < MIN_HMAC_BYTES || length > MAX_HMAC_BYTES) {
    throw badInput(
      field,
      `holds ${length} bytes; give ${MIN_HMAC_BYTES} to ${MAX_HMAC_BYTES}, or leave it out to have one made`,
    );
  }
  return secret;
}
