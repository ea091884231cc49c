import type { Clock } from '../base/clock.ts';
import { ReceiverError } from '../transport/errors.ts';
import { MASK, type Endpoint } from '../transport/index.ts';
import type { HttpAuthentication } from './http.ts';
import type { TokenRequester } from './token-request.ts';

/** A token is replaced this long before it expires, or halfway through a shorter life. */
const MARGIN_MS = 60_000;
/** For a server that does not say. Not for ever, since some receivers answer an expired token with 403. */
const ASSUMED_LIFETIME_MS = 600_000;

/** Adds a bearer token to an endpoint. All of a webhook's requests share one token, and one fetch of the next. */
export class OAuth2Authentication implements HttpAuthentication {
  readonly maskedHeaders: Record<string, string>;
  private current: { endpoint: Endpoint; untilMs: number } | null = null;
  private fetching: { endpoint: Promise<Endpoint>; timeoutMs: number } | null = null;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly requester: Pick<TokenRequester, 'request'>,
    private readonly clock: Pick<Clock, 'now'>,
  ) {
    this.maskedHeaders = { ...endpoint.maskedHeaders, authorization: MASK };
  }

  authenticate(timeoutMs: number): Endpoint | Promise<Endpoint> {
    if (this.current && this.clock.now() < this.current.untilMs) return this.current.endpoint;
    this.fetching ??= { endpoint: this.fetch(timeoutMs).finally(() => (this.fetching = null)), timeoutMs };
    return timeoutMs < this.fetching.timeoutMs ? within(timeoutMs, this.fetching.endpoint) : this.fetching.endpoint;
  }

  /** A late refusal of a token that has been replaced leaves the new one alone. */
  discard(refused: Endpoint): void {
    if (this.current?.endpoint === refused) this.current = null;
  }

  private async fetch(timeoutMs: number): Promise<Endpoint> {
    const startMs = this.clock.now();
    const token = await this.requester.request(timeoutMs);
    const lifetimeMs = token.lifetimeMs ?? ASSUMED_LIFETIME_MS;
    const headers = { ...this.endpoint.headers, authorization: `Bearer ${token.value}` };
    const endpoint = { ...this.endpoint, headers, maskedHeaders: this.maskedHeaders };
    this.current = { endpoint, untilMs: startMs + lifetimeMs - Math.min(MARGIN_MS, lifetimeMs / 2) };
    return endpoint;
  }
}

/** For an attempt that has less time left than the fetch that it waits for. */
function within(timeoutMs: number, fetching: Promise<Endpoint>): Promise<Endpoint> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void =>
      reject(new ReceiverError('OAUTH2', `The token server gave no answer in ${timeoutMs} ms`));
    const timer = setTimeout(giveUp, timeoutMs);
    void fetching.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
