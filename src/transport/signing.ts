import { createHmac, createSecretKey, sign } from 'node:crypto';
import { messageOf } from '../base/errors.ts';
import { LocalFault } from './faults.ts';
import { checkHeader } from './headers.ts';
import { bytesOf, isEd25519, privateKeyOf } from './secrets.ts';

/** One request, about to be signed. */
export interface Message {
  /** The `webhook-id` header. */
  id: string;
  /** The `webhook-timestamp` header, in seconds. */
  timestamp: number;
  body: Buffer;
  attemptId: string;
  /** Null for a batch, as is `eventType`. */
  deliveryId: string | null;
  eventType: string | null;
}

interface SignerSecrets {
  /** The webhook's live secrets, newest first, as `whsec_…` or `whsk_…`. */
  secrets: string[];
  /** The decoded bytes of the `whsec_` secrets, newest first. For an imported secret, they are its original text. */
  keys: Buffer[];
}

/** Adds its own headers, beside the standard ones, for each webhook that names it. */
export interface SignerModule {
  name: string;
  /** Runs for each attempt, so it must be quick and synchronous. */
  sign(message: Message & SignerSecrets): Record<string, string>;
}

export type Signing = (message: Message) => Record<string, string>;

export function defineSigner(signer: SignerModule): SignerModule {
  return signer;
}

function prepare(secret: string): (prefix: string, body: Buffer) => string {
  if (isEd25519(secret)) {
    const key = privateKeyOf(secret);
    return (prefix, body) => `v1a,${sign(null, Buffer.concat([Buffer.from(prefix), body]), key).toString('base64')}`;
  }
  const key = createSecretKey(bytesOf(secret));
  return (prefix, body) => `v1,${createHmac('sha256', key).update(prefix).update(body).digest('base64')}`;
}

function runSigner(signer: SignerModule, message: Message & SignerSecrets): Record<string, string> {
  try {
    const returned: unknown = signer.sign(message);
    if (returned instanceof Promise) {
      returned.catch(() => {}); // Left unhandled, its rejection would end the process.
      throw new Error('sign must not be async');
    }
    if (typeof returned !== 'object' || !returned) throw new Error('sign must return an object of headers');
    const headers: Record<string, string> = {};
    for (const [name, value] of Object.entries(returned)) {
      if (typeof value !== 'string') throw new Error(`the value of ${name} must be a string`);
      const header = checkHeader('headers', name, value);
      headers[header.name] = header.value;
    }
    return headers;
  } catch (cause) {
    throw new LocalFault(`The signer "${signer.name}" failed: ${messageOf(cause)}`, { cause });
  }
}

/** Prepares the keys once. The result gives `webhook-signature` and the signer's headers, or throws a LocalFault. */
export function createSigning(secrets: string[], signer?: SignerModule): Signing {
  const signers = secrets.map(prepare);
  const standard: Signing = ({ id, timestamp, body }) => {
    const prefix = `${id}.${timestamp}.`;
    return { 'webhook-signature': signers.map((signWith) => signWith(prefix, body)).join(' ') };
  };
  if (!signer) return standard;
  const keys = secrets.filter((secret) => !isEd25519(secret)).map(bytesOf);
  return (message) => Object.assign(standard(message), runSigner(signer, { ...message, secrets, keys }));
}
