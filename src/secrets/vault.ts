import { createCipheriv, createDecipheriv, createSecretKey, hkdfSync, randomBytes, type KeyObject } from 'node:crypto';
import { MASTER_KEY_BYTES } from '../base/master-key.ts';

const CIPHER = 'aes-256-gcm';
const VERSION = 1;
const KEY_ID_BYTES = 8;
const PREFIX_BYTES = 1 + KEY_ID_BYTES;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const HEADER_BYTES = PREFIX_BYTES + NONCE_BYTES;

/** Encrypts values at rest. A sealed value is a version byte, a key id, a nonce, the encrypted JSON and its tag. */
export class Vault {
  /** Tells one master key from another and reveals nothing of it, so it may be stored beside the data. */
  readonly fingerprint: string;
  /** What every value sealed with this key starts with. */
  readonly prefix: Buffer;
  private readonly key: KeyObject;

  constructor(masterKey: Buffer) {
    if (masterKey.length !== MASTER_KEY_BYTES) throw new Error(`A master key has ${MASTER_KEY_BYTES} bytes.`);
    const derive = (purpose: string, bytes: number): Buffer =>
      Buffer.from(hkdfSync('sha256', masterKey, '', `hookwright ${purpose}`, bytes));
    this.key = createSecretKey(derive('vault', 32));
    this.fingerprint = derive('fingerprint', 16).toString('hex');
    this.prefix = Buffer.concat([Buffer.of(VERSION), derive('key id', KEY_ID_BYTES)]);
  }

  /** `context` says where the value belongs, such as a webhook's id, so that it cannot be moved to another row. */
  seal(value: unknown, context: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key, nonce).setAAD(Buffer.from(context));
    const encrypted = cipher.update(JSON.stringify(value), 'utf8');
    return Buffer.concat([this.prefix, nonce, encrypted, cipher.final(), cipher.getAuthTag()]);
  }

  open<T>(sealed: Buffer, context: string): T {
    if (sealed[0] !== VERSION)
      throw new Error(`The secret of ${context} is in a format that this version cannot read.`);
    try {
      if (!this.prefix.equals(sealed.subarray(0, PREFIX_BYTES))) throw new Error('Another key');
      const decipher = createDecipheriv(CIPHER, this.key, sealed.subarray(PREFIX_BYTES, HEADER_BYTES), {
        authTagLength: TAG_BYTES,
      })
        .setAAD(Buffer.from(context))
        .setAuthTag(sealed.subarray(-TAG_BYTES));
      const json = Buffer.concat([decipher.update(sealed.subarray(HEADER_BYTES, -TAG_BYTES)), decipher.final()]);
      return JSON.parse(json.toString()) as T;
    } catch {
      throw new Error(`The secret of ${context} was sealed with another master key, or has been altered.`);
    }
  }
}
