import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { messageOf, SetupError } from '../base/errors.ts';

/* The TLS parameters of a Postgres URL, with the meanings that libpq gives them. The pg driver has other meanings. */

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** As `sslrootcert`: the public authorities, in place of a file. */
const SYSTEM = 'system';

/** Its code is Postgres's for a connection that cannot be made, so the database counts as unavailable. */
export class TlsError extends SetupError {
  readonly code = '08001';
}

/** False is a connection in the clear. */
export type Encryption = ConnectionOptions | false;

/** Takes the TLS parameters out of a URL, so that the driver does not act on them. */
export function splitTlsParameters(url: string): { url: string; parameters: URLSearchParams } {
  // By text, since `URL` cannot hold a user without a host, which is how a socket is named.
  const [address, query = ''] = url.split(/\?(.*)/s) as [string, string?];
  const others = query.split('&').filter((parameter) => !parameter.startsWith('ssl'));
  // To libpq a plus sign is not a space.
  return { url: `${address}?${others.join('&')}`, parameters: new URLSearchParams(query.replaceAll('+', '%2B')) };
}

/** The ways to connect, in the order in which to try them. Files are read anew each time, so they can be renewed. */
export function encryptionsFor(parameters: URLSearchParams, host: string, env = process.env): Encryption[] {
  const given = (name: string): string | undefined =>
    parameters.get(name) || env[`PG${name.toUpperCase()}`] || undefined;
  const isSystem = given('sslrootcert') === SYSTEM;
  const mode =
    parameters.get('sslmode') ||
    (parameters.get('ssl') === 'true' ? 'require' : (given('sslmode') ?? (isSystem ? 'verify-full' : 'prefer')));
  if (!MODES.includes(mode)) throw new TlsError(`sslmode: "${mode}" is not a mode. Use one of ${MODES.join(', ')}.`);
  if (isSystem && mode !== 'verify-full') {
    throw new TlsError('sslrootcert=system needs sslmode=verify-full, since anyone can get a public certificate.');
  }
  if (mode === 'disable' || host.startsWith('/')) return [false];

  const read = (name: string, usualFile: string): Buffer | undefined => {
    const path = given(name) ?? join(env.HOME ?? homedir(), '.postgresql', usualFile);
    return given(name) || existsSync(path) ? readNamedFile(name, path) : undefined;
  };
  const ca = isSystem ? undefined : read('sslrootcert', 'root.crt');
  if (mode === 'verify-ca' && !ca) {
    throw new TlsError("sslmode=verify-ca needs the certificate of the server's authority. Add sslrootcert=FILE.");
  }
  const cert = read('sslcert', 'postgresql.crt');
  const tls: ConnectionOptions = {
    ca,
    crl: ca && read('sslcrl', 'root.crl'),
    cert,
    key: cert && read('sslkey', 'postgresql.key'),
    passphrase: given('sslpassword'),
    rejectUnauthorized: ca !== undefined || mode === 'verify-full',
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (mode === 'allow') return [false, tls];
  return mode === 'prefer' ? [tls, false] : [tls];
}

function readNamedFile(parameter: string, path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new TlsError(`${parameter}: the file cannot be read (${messageOf(error)}). Correct its path or its rights.`);
  }
}
