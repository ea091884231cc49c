import type { Outcome } from '../base/outcome.ts';
import { maskEchoes, secretsInHeaders } from '../transport/echo.ts';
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
  /** Forgets credentials that the receiver has answered with 401. Only for those that can be fetched anew. */
  discard?(refused: Endpoint): void;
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

  send(message: PreparedMessage): Promise<Outcome> {
    return this.authenticateAndPost(message, this.authentication.discard !== undefined);
  }

  /** Not `async`, so that credentials that are at hand cost no promise. */
  private authenticateAndPost(message: PreparedMessage, mayResend: boolean): Promise<Outcome> {
    const endpoint = this.authentication.authenticate(message.timeoutMs);
    return endpoint instanceof Promise
      ? this.postWhenReady(endpoint, message, mayResend)
      : this.post(endpoint, message, mayResend);
  }

  private post(endpoint: Endpoint, message: PreparedMessage, mayResend: boolean): Promise<Outcome> {
    const { headers, body, timeoutMs, responseBodyChars, signerSecrets } = message;
    return this.transport
      .send({ endpoint, headers, body, timeoutMs, responseBodyChars })
      .then((outcome) =>
        mayResend && outcome.status === 401 && outcome.latencyMs < timeoutMs
          ? this.resend(endpoint, { ...message, timeoutMs: timeoutMs - outcome.latencyMs })
          : maskEchoes(outcome, endpoint, signerSecrets),
      );
  }

  /** The answer may repeat the refused credentials too, so they are masked with the message's own secrets. */
  private resend(refused: Endpoint, message: PreparedMessage): Promise<Outcome> {
    this.authentication.discard?.(refused);
    const signerSecrets = [...(message.signerSecrets ?? []), ...secretsInHeaders(refused.headers)];
    return this.authenticateAndPost({ ...message, signerSecrets }, false);
  }

  /** The wait for credentials counts towards the attempt's timeout, but not towards the latency of the response. */
  private postWhenReady(pending: Promise<Endpoint>, message: PreparedMessage, mayResend: boolean): Promise<Outcome> {
    const startMs = performance.now();
    const waitedMs = (): number => Math.round(performance.now() - startMs);
    return pending.then(
      (endpoint) =>
        this.post(endpoint, { ...message, timeoutMs: Math.max(1, message.timeoutMs - waitedMs()) }, mayResend),
      (error: unknown) => {
        if (error instanceof ReceiverError) return error.toOutcome(waitedMs());
        throw error;
      },
    );
  }
}
