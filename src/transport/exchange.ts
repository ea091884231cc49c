import { performance } from 'node:perf_hooks';
import type { Dispatcher } from 'undici';
import type { Outcome } from '../base/outcome.ts';
import type { Connection } from './connection.ts';
import type { Endpoint } from './endpoint.ts';
import { certificateError, isClosed, ReceiverError, sendErrorOf, ServiceFaultError, type SendError } from './errors.ts';
import { readMalformed } from './malformed-response.ts';
import type { Pool } from './pool.ts';
import { decompress, MAX_BYTES_PER_CHAR, outcomeOf, readHeaders, textOf } from './response.ts';

export interface OutgoingRequest {
  endpoint: Endpoint;
  /** Ours and the signer's. */
  headers: Record<string, string>;
  body: Buffer;
  /** Covers DNS, connecting, TLS and the response. */
  timeoutMs: number;
  /** How much of the response's body to keep. */
  responseBodyChars: number;
}

/** A body up to this size is read to its end, which keeps the connection usable. */
const DRAIN_BYTES = 64 * 1024;
/** The status has decided the outcome, so the body is worth only a short wait. */
const BODY_WAIT_MS = 1000;
/** Room for what a compressed body has before its text. */
const ENCODING_BYTES = 1024;
const STALL_MS = 50;
const MAX_STALL_GRACE_MS = 1000;

const TIMEOUT_ADVICE = {
  dns: 'while looking up the host; check its name servers',
  connect: "while connecting; check the receiver's address and firewall",
  tls: 'during the TLS handshake; check that the port serves TLS',
  response: 'waiting for a response; answer first and do slow work afterwards',
};

function headerList({ headers, endpoint }: OutgoingRequest): string[] {
  const list: string[] = [];
  const { headers: custom, maskedHeaders: customNames } = endpoint;
  let hasAccept = 'accept' in customNames;
  for (const name in headers) {
    const key = name.toLowerCase();
    hasAccept ||= key === 'accept';
    if (!Object.hasOwn(customNames, key)) list.push(name, headers[name]!);
  }
  for (const name in custom) list.push(name, custom[name]!);
  // HTTP says that leaving it out means the same, but some frameworks refuse such a request.
  if (!hasAccept) list.push('accept', '*/*');
  return list;
}

/**
 * One request and its response. It ends once: at the response's end, an error, the deadline, or when enough of the body
 * has come. Whatever ends it, a final status line that has arrived stands, even if what follows it is not valid HTTP.
 *
 * The `on…` methods are undici's raw handler interface; its newer one wraps this and parses every header first.
 */
export class Exchange implements Dispatcher.DispatchHandler {
  private readonly startMs = performance.now();
  private timer: NodeJS.Timeout;
  /** Null once the exchange has ended. */
  private connection: Connection | null = null;
  private hasResponseStarted = false;
  /** What has come, until the parser has accepted the final headers. */
  private head: Buffer[] | null = null;
  private headBytes = 0;
  private status = 0;
  private headers: Record<string, string> | null = null;
  private chunks: Buffer[] | null = null;
  private bodyBytes = 0;

  constructor(
    private readonly request: OutgoingRequest,
    private readonly pool: Pool,
    private readonly resolve: (outcome: Outcome | Promise<Outcome>) => void,
    private readonly reject: (failure: ServiceFaultError) => void,
  ) {
    const connection = pool.take(request.endpoint);
    this.timer = setTimeout(Exchange.onDeadline, request.timeoutMs, this);
    this.sendOn(connection);
  }

  /** Ends the exchange early, and closes its connection. */
  abort(failure?: SendError): void {
    const connection = this.end();
    if (!connection) return;
    void this.pool.discard(connection);
    this.readMalformedHead();
    if (this.status || !failure) this.resolveWithResponse();
    else if (failure instanceof ReceiverError) this.resolve(failure.toOutcome(this.elapsedMs()));
    else this.reject(failure);
  }

  onConnect(): void {}

  onBytes(chunk: Buffer): void {
    if (this.status || this.headBytes > DRAIN_BYTES) return;
    (this.head ??= []).push(chunk);
    this.headBytes += chunk.length;
  }

  onResponseStarted(): void {
    this.hasResponseStarted = true;
  }

  onHeaders(status: number, rawHeaders: Buffer[]): boolean {
    // undici would fail an assertion inside the parser that all connections share. A throw from here ends only this
    // one.
    if (status < 100) throw new ReceiverError('PROTOCOL', `The response has the status ${status}, which is not HTTP`);
    if (status < 200) return true;
    this.head = null;
    this.status = status;
    this.headers = readHeaders(rawHeaders);
    // Most bodies come with their headers, and then no second timer is needed.
    process.nextTick(Exchange.limitBodyWait, this);
    return true;
  }

  onData(chunk: Buffer): boolean {
    const { responseBodyChars } = this.request;
    const keptBytes = responseBodyChars * MAX_BYTES_PER_CHAR;
    if (keptBytes > 0 && this.bodyBytes < keptBytes + ENCODING_BYTES) (this.chunks ??= []).push(chunk);
    this.bodyBytes += chunk.length;
    if (this.bodyBytes > Math.max(DRAIN_BYTES, keptBytes)) this.abort();
    return true;
  }

  onComplete(): void {
    if (this.isIdleTimeout) return this.sendAgain();
    const connection = this.end();
    if (!connection) return;
    this.pool.release(connection);
    this.resolveWithResponse();
  }

  onError(error: Error): void {
    const { connection } = this;
    if (!connection) return;
    this.readMalformedHead();
    const isStale = connection.isReused && !this.hasResponseStarted && isClosed(error);
    if (isStale || this.isIdleTimeout) return this.sendAgain();
    const mayLackCertificate = connection.wantsCertificate && !this.hasResponseStarted;
    this.abort((mayLackCertificate && certificateError(error, this.request.endpoint.tls)) || sendErrorOf(error));
  }

  /** Some servers say 408 as they close an idle connection, which can cross our next request. */
  private get isIdleTimeout(): boolean {
    return this.status === 408 && this.connection?.isReused === true;
  }

  private readMalformedHead(): void {
    const response = this.head && readMalformed(Buffer.concat(this.head));
    this.head = null;
    if (!response) return;
    this.status = response.status;
    this.headers = readHeaders(response.rawHeaders);
    if (this.request.responseBodyChars > 0) this.chunks = [response.body];
  }

  /** Only once undici has finished with the request, or its last calls would be taken for the new one's. */
  private sendAgain(): void {
    void this.pool.discard(this.connection!);
    this.hasResponseStarted = false;
    this.status = this.headBytes = this.bodyBytes = 0;
    this.headers = this.chunks = null;
    this.sendOn(this.pool.open(this.request.endpoint));
  }

  private sendOn(connection: Connection): void {
    const { request } = this;
    this.connection = connection;
    connection.dispatch(
      { method: 'POST', path: request.endpoint.path, headers: headerList(request), body: request.body },
      this,
    );
  }

  /** Gives the connection to the first caller only. */
  private end(): Connection | null {
    const { connection } = this;
    this.connection = null;
    clearTimeout(this.timer);
    return connection;
  }

  private elapsedMs(): number {
    return Math.round(performance.now() - this.startMs);
  }

  private resolveWithResponse(): void {
    const { status, chunks } = this;
    const headers = this.headers!;
    const latencyMs = this.elapsedMs();
    if (!chunks) return this.resolve(outcomeOf(status, headers, null, latencyMs));
    const maxChars = this.request.responseBodyChars;
    const withBody = (body: Buffer): Outcome =>
      outcomeOf(status, headers, textOf(body, maxChars, headers['content-type']), latencyMs);
    const bytes = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
    const encoding = headers['content-encoding'];
    this.resolve(
      encoding ? decompress(bytes, encoding, maxChars * MAX_BYTES_PER_CHAR).then(withBody) : withBody(bytes),
    );
  }

  private timeOut(): void {
    if (!this.connection) return;
    const { timeoutMs } = this.request;
    const stage = this.connection.dial?.stage ?? 'response';
    this.abort(
      stage === 'proxy'
        ? new ServiceFaultError(
            'PROXY',
            `The egress proxy was not reached within ${timeoutMs} ms; check HOOKWRIGHT_PROXY_URL`,
          )
        : new ReceiverError('TIMEOUT', `Timed out after ${timeoutMs} ms ${TIMEOUT_ADVICE[stage]}`),
    );
  }

  private static limitBodyWait(this: void, exchange: Exchange): void {
    if (!exchange.connection || !exchange.status || exchange.isIdleTimeout) return;
    if (exchange.request.timeoutMs - exchange.elapsedMs() <= BODY_WAIT_MS) return;
    clearTimeout(exchange.timer);
    exchange.timer = setTimeout(() => exchange.abort(), BODY_WAIT_MS);
  }

  /** A response may be waiting unread, since timers run before sockets are read. After a stall it gets longer still. */
  private static onDeadline(this: void, exchange: Exchange): void {
    const afterReading = (): void => void setImmediate(() => exchange.timeOut());
    const lateMs = exchange.elapsedMs() - exchange.request.timeoutMs;
    if (lateMs < STALL_MS) afterReading();
    else exchange.timer = setTimeout(afterReading, Math.min(lateMs, MAX_STALL_GRACE_MS));
  }
}
