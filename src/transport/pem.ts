import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import type { Certificates, TlsSettings } from '../base/authentication.ts';
import { badInput, codeOf } from '../base/errors.ts';
import { checkText } from '../base/text.ts';

const MAX_PEM_CHARS = 65_536;
const MAX_CERTIFICATES = 20;
/** Each handshake signs on the main thread, and with a longer key that would delay every other webhook. */
const MAX_RSA_BITS = 4096;
const MIN_RSA_BITS = 2048;
const BLOCK = /-----BEGIN ([A-Z\d ]{1,40})-----((?:(?!-----).)*)(-----END \1-----)?/gs;

/**
 * The blocks whose label ends so, written out afresh. Pasting may have indented the lines, joined them, or left the
 * `\n` of a JSON string between them.
 */
function blocksOf(field: string, text: string, kind: 'CERTIFICATE' | 'PRIVATE KEY'): string[] {
  const blocks = [...checkText(field, text, MAX_PEM_CHARS).matchAll(BLOCK)].filter((block) => block[1]!.endsWith(kind));
  if (blocks.length === 0) {
    throw badInput(field, `holds no ${kind.toLowerCase()}. Give PEM text, from "-----BEGIN ${kind}-----" to its END.`);
  }
  return blocks.map(([block, label, body, end]) => {
    if (!end) throw badInput(field, `is cut short: "-----END ${label}-----" is missing. Paste all of it.`);
    if (/^-----BEGIN ENCRYPTED|Proc-Type:/.test(block)) {
      throw badInput(field, 'is protected by a passphrase. Remove it with `openssl pkey -in key.pem`.');
    }
    const lines = body!.replace(/\s|\\[rn]/g, '').replace(/.{1,64}/g, '$&\n');
    return `-----BEGIN ${label}-----\n${lines}${end}\n`;
  });
}

function readCertificates(field: string, text: string): X509Certificate[] {
  const blocks = blocksOf(field, text, 'CERTIFICATE');
  if (blocks.length > MAX_CERTIFICATES) {
    throw badInput(field, `holds ${blocks.length} certificates. Give at most ${MAX_CERTIFICATES}.`);
  }
  return blocks.map((block, index) => {
    try {
      const certificate = new X509Certificate(block);
      if (!Number.isNaN(expiryOf(certificate))) return certificate;
    } catch {
      // OpenSSL's message would not help.
    }
    throw badInput(field, `certificate ${index + 1} is damaged. Copy it again from its file.`);
  });
}

function readKey(field: string, text: string): KeyObject {
  const [block, another] = blocksOf(field, text, 'PRIVATE KEY');
  if (another) throw badInput(field, "holds several keys. Give only the certificate's.");
  let key: KeyObject;
  try {
    key = createPrivateKey(block!);
  } catch {
    throw badInput(field, 'is damaged, or is not a PKCS#1, PKCS#8 or EC key. Copy it again from its file.');
  }
  const bits = key.asymmetricKeyDetails?.modulusLength;
  if (bits && (bits < MIN_RSA_BITS || bits > MAX_RSA_BITS)) {
    throw badInput(field, `has ${bits} bits. Use ${MIN_RSA_BITS} to ${MAX_RSA_BITS}, or an elliptic-curve key.`);
  }
  return key;
}

function expiryOf({ validTo }: X509Certificate): number {
  return Date.parse(validTo);
}

/** A certificate may have an empty subject, and name its holder only in the alternative names. */
function subjectOf({ subject, subjectAltName }: X509Certificate): string {
  return subject ? subject.replaceAll('\n', ', ') : (subjectAltName ?? '');
}

/** The chain may be in any order: the client's own certificate is the one that the key fits. */
export function checkClientCertificate(chainText: string, keyText: string): NonNullable<TlsSettings['client']> {
  const certificates = readCertificates('tls.clientCertificate', chainText);
  const privateKey = readKey('tls.clientKey', keyText);
  const own = certificates.find((certificate) => certificate.checkPrivateKey(privateKey));
  if (!own) {
    throw badInput('tls.clientKey', 'does not fit the certificate. Give the key that the certificate was issued for.');
  }
  const pem = [own, ...certificates.filter((certificate) => certificate !== own)].join('');
  const key = privateKey.export({ format: 'pem', type: 'pkcs8' }).toString();
  try {
    createSecureContext({ cert: pem, key });
  } catch (error) {
    throw badInput('tls.clientCertificate', `cannot be used for TLS (${codeOf(error)}). Have a new one issued.`);
  }
  return { pem, key, subject: subjectOf(own), expiresMs: expiryOf(own) };
}

/** Described by the one that expires last, since an authority's old and new certificates are often given together. */
export function checkTrustedCa(text: string): Certificates {
  const certificates = readCertificates('tls.trustedCa', text);
  const last = certificates.reduce((one, other) => (expiryOf(other) > expiryOf(one) ? other : one));
  return { pem: certificates.join(''), subject: subjectOf(last), expiresMs: expiryOf(last) };
}
