import { createHmac, createSecretKey, sign } from 'node:crypto';
import { isNativeError } from 'node:util/types';
import { messageOf } from '../base/errors.ts';
import { ServiceFaultError } from './errors.ts';
import { checkHeader, MASK } from './headers.ts';
import { isEd25519, privateKeyOf, standardKeyOf, wrappedKeyOf } from './secrets.ts';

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
  /** The webhook's live secrets, newest first, as the text that its owner sees. */
  secrets: string[];
  /** The bytes of the HMAC secrets, newest first: decoded for `whsec_BASE64`, and the text itself for any other. */
  keys: Buffer[];
}

/** Adds its own headers, beside the standard ones, for each webhook that names it. */
export interface SignerModule {
  name: string;
  /** The headers whose values the log may show, such as a signature. All others are masked. */
  safeToLog?: string[];
  /** Runs for each attempt, so it must be quick and synchronous. */
  sign(message: Message & SignerSecrets): Record<string, string>;
}

/** A built-in or declared signer. Its headers were checked when it was defined, and it derives its keys only once. */
export interface CompiledSigner extends Omit<SignerModule, 'sign'> {
  /** It signs with a secret that the receiver shares, which an Ed25519 key is not. */
  needsHmacSecret: boolean;
  /** Whether all live secrets sign. If not, the oldest alone does. */
  signsWithAll: boolean;
  /** The headers that carry its signature, in lower case. */
  signatureHeaders: string[];
  /** Takes the live secrets, newest first. The result is also given the value of `webhook-signature`. */
  withSecrets(secrets: string[]): (message: Message, standardSignature: string) => Record<string, string>;
}

export type Signer = SignerModule | CompiledSigner;

export type Signing = (message: Message) => Record<string, string>;

export function defineSigner(signer: SignerModule): SignerModule {
  return signer;
}

function prepare(secret: string): (prefix: string, body: Buffer) => string {
  if (isEd25519(secret)) {
    const key = privateKeyOf(secret);
    return (prefix, body) => `v1a,${sign(null, Buffer.concat([Buffer.from(prefix), body]), key).toString('base64')}`;
  }
  const key = createSecretKey(standardKeyOf(secret));
  return (prefix, body) => `v1,${createHmac('sha256', key).update(prefix).update(body).digest('base64')}`;
}

/** What a signer throws may quote any secret that it knows, so only the error's class and place are told. */
function describeThrown(thrown: unknown): string {
  if (!isNativeError(thrown)) return `it threw ${MASK}`;
  const { name, message, stack = '' } = thrown;
  const frames = stack.split('\n').slice(message.split('\n').length);
  const place = frames.find((frame) => /^ +at (?!.*\bnode:).*:\d+:\d+\)?$/.test(frame)) ?? '';
  return `it threw ${name}: ${MASK} ${place.trim()}`.trimEnd();
}

function checkReturned(returned: unknown): Record<string, string> {
  if (returned instanceof Promise) {
    returned.catch(() => {}); // Left unhandled, its rejection would end the process.
    throw new Error('sign must not be async');
  }
  if (typeof returned !== 'object' || !returned) throw new Error('sign must return an object of headers');
  const byLowerCaseName = new Map<string, [string, string]>();
  for (const [given, text] of Object.entries(returned)) {
    const { name, value } = checkHeader('headers', given, typeof text === 'string' ? text : '');
    if (typeof text !== 'string') throw new Error(`the value of ${name} must be a string`);
    byLowerCaseName.set(name.toLowerCase(), [name, value]);
  }
  return Object.fromEntries(byLowerCaseName.values());
}

function runSigner(signer: SignerModule, message: Message & SignerSecrets): Record<string, string> {
  let hasReturned = false;
  try {
    const returned: unknown = signer.sign(message);
    hasReturned = true;
    return checkReturned(returned);
  } catch (error) {
    const cause = hasReturned ? messageOf(error) : describeThrown(error);
    throw new ServiceFaultError('SIGNER', `The signer "${signer.name}" failed: ${cause}`);
  }
}

function withSecrets(signer: SignerModule, secrets: string[]): Signing {
  const keys = secrets.filter((secret) => !isEd25519(secret)).map((text) => wrappedKeyOf(text) ?? Buffer.from(text));
  return (message) => runSigner(signer, { ...message, secrets, keys });
}

/**
 * Prepares the keys once. The result gives `webhook-signature` and the signer's headers, or throws a ServiceFaultError.
 */
export function createSigning(secrets: string[], signer?: Signer): Signing {
  const signers = secrets.map(prepare);
  const addHeaders = signer && ('sign' in signer ? withSecrets(signer, secrets) : signer.withSecrets(secrets));
  return (message) => {
    const prefix = `${message.id}.${message.timestamp}.`;
    const signature = signers.map((signWith) => signWith(prefix, message.body)).join(' ');
    const headers = { 'webhook-signature': signature };
    return addHeaders ? Object.assign(headers, addHeaders(message, signature)) : headers;
  };
}
