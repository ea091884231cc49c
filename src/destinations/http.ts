import type { Outcome } from '../base/outcome.ts';
import { maskEchoes } from '../transport/echo.ts';
import type { Endpoint } from '../transport/endpoint.ts';
import { ReceiverError } from '../transport/errors.ts';
import type { Transport } from '../transport/transport.ts';
import type { Destination, PreparedMessage } from './destination.ts';

/** How requests to one URL authenticate. */
export interface HttpAuthentication {
  /** The headers that it adds, as the log shows them, by lower-case name. */
  readonly maskedHeaders: Readonly<Record<string, string>>;
  /**
   * The endpoint with its current credentials. Gives a promise only if they must be fetched, which settles within
   * `timeoutMs`. Rejecting with a ReceiverError fails the attempt; any other error is a service fault.
   */
  authenticate(timeoutMs: number): Endpoint | Promise<Endpoint>;
}

/** Posts each message to a URL. */
export class HttpDestination implements Destination {
  constructor(
    private readonly transport: Pick<Transport, 'send'>,
    private readonly authentication: HttpAuthentication,
  ) {}

  get maskedHeaders(): Readonly<Record<string, string>> {
    return this.authentication.maskedHeaders;
  }

  /** Not `async`, so that credentials that are at hand cost no promise. */
  send(message: PreparedMessage): Promise<Outcome> {
    const endpoint = this.authentication.authenticate(message.timeoutMs);
    return endpoint instanceof Promise ? this.postWhenReady(endpoint, message) : this.post(endpoint, message);
  }

  private post(endpoint: Endpoint, message: PreparedMessage): Promise<Outcome> {
    const { headers, body, timeoutMs, responseBodyChars, signerSecrets } = message;
    return this.transport
      .send({ endpoint, headers, body, timeoutMs, responseBodyChars })
      .then((outcome) => maskEchoes(outcome, endpoint, signerSecrets));
  }

  /** The wait for credentials counts towards the attempt's timeout, but not towards the latency of the response. */
  private postWhenReady(pending: Promise<Endpoint>, message: PreparedMessage): Promise<Outcome> {
    const startMs = performance.now();
    const waitedMs = (): number => Math.round(performance.now() - startMs);
    return pending.then(
      (endpoint) => this.post(endpoint, { ...message, timeoutMs: Math.max(1, message.timeoutMs - waitedMs()) }),
      (error: unknown) => {
        if (error instanceof ReceiverError) return error.toOutcome(waitedMs());
        throw error;
      },
    );
  }
}
