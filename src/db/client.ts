import { TLSSocket } from 'node:tls';
import pg from 'pg';
import { codeOf, messageOf } from '../base/errors.ts';
import { isUnavailable } from './errors.ts';
import { encryptionsFor, splitTlsParameters, TlsError } from './tls.ts';

const NO_TLS = 'The server does not support SSL connections';

export interface ClientOptions extends pg.ClientConfig {
  onConnectError?: (error: unknown) => void;
}

type Callback = (error: Error | null, client?: pg.Client) => void;

/** A pg client that negotiates TLS as libpq does. Add listeners only once it has connected. */
export class PostgresClient extends pg.Client {
  readonly #options: ClientOptions;
  readonly #parameters: URLSearchParams;

  constructor(given: ClientOptions = {}) {
    const { url, parameters } = splitTlsParameters(given.connectionString ?? '');
    const options = { ...given, connectionString: url };
    super(options);
    this.#options = options;
    this.#parameters = parameters;
  }

  override connect(): Promise<pg.Client>;
  override connect(callback: Callback | ((error: Error) => void)): void;
  override connect(callback?: Callback | ((error: Error) => void)): Promise<pg.Client> | void {
    const connected = this.negotiate();
    connected.catch(this.#options.onConnectError ?? (() => {}));
    if (!callback) return connected;
    connected.then((client) => (callback as Callback)(null, client), callback);
  }

  private async negotiate(): Promise<pg.Client> {
    const refusals: unknown[] = [];
    for (const ssl of encryptionsFor(this.#parameters, this.host)) {
      const isDirect = ssl && this.#parameters.get('sslnegotiation') === 'direct';
      const enableChannelBinding = this.#parameters.get('channel_binding') === 'require';
      const options = {
        ...this.#options,
        ssl,
        enableChannelBinding,
        ...(isDirect && { sslnegotiation: 'direct' as const }),
      };
      // A pg client connects only once, and a pool holds on to this one, so each try gives it the state of a new one.
      Object.assign(this, new pg.Client(options));
      // A query that meets a broken connection fails by itself. Unheard, the error would also end the process.
      this.on('error', () => {});
      try {
        return await super.connect();
      } catch (error) {
        const refusal = refusalIn(error, this.connection.stream);
        this.connection.stream.destroy();
        await this.end();
        if (!refusal) throw error;
        refusals.push(refusal);
      }
    }
    throw mostTelling(refusals);
  }
}

/** What the server or TLS turned down, which the other way to connect might get past. Null if the server is away. */
function refusalIn(error: unknown, stream: unknown): unknown {
  if (error instanceof pg.DatabaseError) return isUnavailable(error) ? null : error;
  if (messageOf(error) === NO_TLS) return error;
  if (/^ERR_O?SSL_/.test(codeOf(error))) {
    return new TlsError(
      `TLS with the database failed: ${messageOf(error).trim()}. Check sslcert and sslkey in its URL.`,
    );
  }
  if (!(stream instanceof TLSSocket) || codeOf(error) !== String(stream.authorizationError)) return null;
  const cure =
    codeOf(error) === 'ERR_TLS_CERT_ALTNAME_INVALID'
      ? 'Connect by a name that it lists, or use sslmode=verify-ca.'
      : "Give the certificate of the server's authority with sslrootcert=FILE in its URL.";
  return new TlsError(`The database's certificate was not accepted: ${messageOf(error)}. ${cure}`);
}

/** That a server lacks TLS matters only if nothing else was tried. Other refusals are all told, as either may be the cause. */
function mostTelling(refusals: unknown[]): unknown {
  const [first, second] = refusals.filter((refusal) => messageOf(refusal) !== NO_TLS) as Error[];
  if (!first) return new TlsError('The database offers no TLS. Turn it on there, or use sslmode=prefer in its URL.');
  if (second && second.message !== first.message) first.message += ` (and on the second try: ${second.message})`;
  return first;
}
