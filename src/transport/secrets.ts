import { createPrivateKey, createPublicKey, randomBytes, type KeyObject } from 'node:crypto';
import { badInput } from '../base/errors.ts';

export type SignatureScheme = 'HMAC' | 'ED25519';

const PREFIXES = { HMAC: 'whsec_', ED25519: 'whsk_' };
const KEY_BYTES = 32;
/** Wider than the 24 to 64 of Standard Webhooks, so that secrets brought from another system fit. */
const MIN_HMAC_BYTES = 16;
const MAX_HMAC_BYTES = 256;
/** What precedes the seed in the PKCS #8 form of an Ed25519 key (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export function generateSecret(scheme: SignatureScheme): string {
  return PREFIXES[scheme] + randomBytes(KEY_BYTES).toString('base64');
}

export function isEd25519(secret: string): boolean {
  return secret.startsWith(PREFIXES.ED25519);
}

export function bytesOf(secret: string): Buffer {
  return Buffer.from(secret.slice(secret.indexOf('_') + 1), 'base64');
}

export function privateKeyOf(secret: string): KeyObject {
  const key = Buffer.concat([PKCS8_PREFIX, bytesOf(secret).subarray(0, KEY_BYTES)]);
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

function publicBytesOf(secret: string): Buffer {
  return createPublicKey(privateKeyOf(secret)).export({ format: 'der', type: 'spki' }).subarray(-KEY_BYTES);
}

/** The `whpk_` key that verifies an Ed25519 secret's signatures. An HMAC secret has none. */
export function publicKeyOf(secret: string): string | null {
  return isEd25519(secret) ? `whpk_${publicBytesOf(secret).toString('base64')}` : null;
}

/** Checks a secret that a user brings, and gives it trimmed and padded. No message repeats it. */
export function checkSecret(field: string, text: string): string {
  const [, prefix, encoded] = /^(whsec_|whsk_)([A-Za-z\d+/]+)={0,2}$/.exec(text.trim()) ?? [];
  if (!prefix || !encoded || encoded.length % 4 === 1) {
    throw badInput(
      field,
      'must be whsec_ (HMAC) or whsk_ (Ed25519) followed by base64; to keep a secret of another form, give whsec_ followed by the base64 of its text',
    );
  }
  const bytes = Buffer.from(encoded, 'base64');
  const secret = prefix + bytes.toString('base64');
  if (isEd25519(secret)) {
    const rest = bytes.subarray(KEY_BYTES);
    if (bytes.length < KEY_BYTES || (rest.length > 0 && !rest.equals(publicBytesOf(secret)))) {
      throw badInput(
        field,
        `is not an Ed25519 key; give the ${KEY_BYTES}-byte seed, alone or followed by its public key`,
      );
    }
  } else if (bytes.length < MIN_HMAC_BYTES || bytes.length > MAX_HMAC_BYTES) {
    throw badInput(
      field,
      `holds ${bytes.length} bytes; give ${MIN_HMAC_BYTES} to ${MAX_HMAC_BYTES}, or leave it out to have one made`,
    );
  }
  return secret;
}
