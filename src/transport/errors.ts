import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { TlsSettings } from '../base/authentication.ts';
import { codeOf, messageOf } from '../base/errors.ts';
import type { AttemptError, Outcome } from '../base/outcome.ts';
import type { ServiceFault } from '../base/service-faults.ts';

/** A request failed through a fault of this service, so it must not spend an attempt or count against the webhook. */
export class ServiceFaultError extends Error {
  constructor(
    readonly kind: ServiceFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A request got no response. Tenants read the message, so it never holds an address that a name resolved to. */
export class ReceiverError extends Error {
  constructor(
    readonly errorCode: AttemptError,
    message: string,
  ) {
    super(message);
  }

  toOutcome(latencyMs: number): Outcome {
    return { status: 0, headers: {}, body: null, errorCode: this.errorCode, error: this.message, latencyMs };
  }
}

export type SendError = ServiceFaultError | ReceiverError;

const LOCAL_CODES = new Set(['EMFILE', 'ENFILE', 'ENOBUFS', 'ENOMEM', 'EADDRINUSE', 'UND_ERR_INVALID_ARG']);
const CLOSED_CODES = new Set(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']);

const INCOMPLETE_CHAIN =
  'The certificate is not from a trusted authority, or its chain is incomplete; serve the intermediates too, or give a private authority as tls.trustedCa';
const TLS_ADVICE: Record<string, string> = {
  CERT_HAS_EXPIRED: 'The certificate has expired; renew it',
  CERT_NOT_YET_VALID: 'The certificate is not valid yet; check its start date',
  DEPTH_ZERO_SELF_SIGNED_CERT:
    'The certificate is self-signed; use one from a trusted authority, or give it as tls.trustedCa',
  SELF_SIGNED_CERT_IN_CHAIN:
    'The certificate chain ends in a self-signed root that is not trusted; use a public authority, or give the root as tls.trustedCa',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: INCOMPLETE_CHAIN,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: INCOMPLETE_CHAIN,
  CERT_SIGNATURE_FAILURE:
    'The certificate was not signed by the trusted authority of that name; give the current one as tls.trustedCa',
  ERR_TLS_CERT_ALTNAME_INVALID: 'The certificate is for another host name; use one that covers this host',
  ERR_SSL_WRONG_VERSION_NUMBER:
    'The port does not speak TLS; check the port, or connect without TLS (for a URL, http://)',
  ECONNRESET:
    'The receiver closed the connection during the TLS handshake; check that the port serves TLS 1.2 or newer',
};

/** Whether the other side closed the connection. */
export function isClosed(error: unknown): boolean {
  return CLOSED_CODES.has(codeOf(error));
}

function isLocal(error: unknown): boolean {
  // For IPv4 this means that our ports ran out. For IPv6 it usually means that this host has no such address at all.
  if (codeOf(error) === 'EADDRNOTAVAIL') return !(error as { address?: string }).address?.includes(':');
  return LOCAL_CODES.has(codeOf(error));
}

/** Tells a fault of this service from a failure of the receiver, whose code and message `explain` gives. */
function classify(error: unknown, explain: (code: string) => [AttemptError, string]): SendError {
  if (error instanceof ServiceFaultError || error instanceof ReceiverError) return error;
  if (isLocal(error)) {
    const kind = codeOf(error) === 'UND_ERR_INVALID_ARG' ? 'INTERNAL' : 'RESOURCES';
    return new ServiceFaultError(kind, `Could not send: ${messageOf(error)}`, { cause: error });
  }
  return new ReceiverError(...explain(codeOf(error)));
}

export function dnsError(error: unknown, host: string): SendError {
  return classify(error, (code) => [
    'DNS',
    code === 'ENOTFOUND' || code === 'ENODATA'
      ? `${host} has no address; check its spelling and the DNS records`
      : `Looking up ${host} failed (${code}); check its name servers`,
  ]);
}

export function tlsError(error: unknown): SendError {
  return classify(error, (code) => [
    'TLS',
    `${TLS_ADVICE[code] ?? 'The TLS handshake failed; the receiver needs TLS 1.2 or newer and a valid certificate'} (${code})`,
  ]);
}

/**
 * Whether the server has asked for a client certificate. Only that request gives a client signature algorithms to
 * share.
 */
export function wantsCertificate(socket: Socket): boolean {
  // Null, despite its type, once the socket is closed.
  return socket instanceof TLSSocket && Boolean((socket.getSharedSigalgs() as string[] | null)?.length);
}

/** For a server that asked for a client certificate. Some refuse with a TLS alert, and others only hang up. */
export function certificateError(error: unknown, tls?: TlsSettings): SendError | null {
  if (!isClosed(error) && !/^ERR_SSL_.*ALERT/.test(codeOf(error))) return null;
  const message = tls?.client
    ? "The receiver closed the connection, probably because it refuses the client certificate; check that it trusts the certificate's issuer, that the chain is complete, and that it has not expired"
    : "The receiver asked for a client certificate (mutual TLS), got none, and closed the connection; put one in the webhook's TLS settings";
  return new ReceiverError('TLS', `${message} (${codeOf(error)})`);
}

export function sendErrorOf(error: unknown): SendError {
  return classify(error, (code) => {
    if (code === 'UND_ERR_HEADERS_OVERFLOW')
      return ['PROTOCOL', 'The response headers are too large; send fewer or shorter ones'];
    const { name, message } = error as Error;
    if (name === 'HTTPParserError' || code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH' || message === 'bad upgrade') {
      return ['PROTOCOL', "The response is not valid HTTP/1.1; check the URL's scheme and port"];
    }
    if (code.startsWith('ERR_SSL_')) return ['TLS', `The receiver ended the TLS session; check its logs (${code})`];
    if (code === 'ECONNREFUSED')
      return ['CONNECTION', 'The connection was refused; check that the receiver is running on that port'];
    if (isClosed(error))
      return ['CONNECTION', 'The receiver closed the connection without answering; check its logs for a crash'];
    return ['CONNECTION', `The receiver could not be reached (${code}); check its address and firewall`];
  });
}
