import type { Socket } from 'node:net';
import { Client, type Dispatcher } from 'undici';
import { ContinueFilter } from './continue-filter.ts';
import { Dial, type Dialer } from './dialer.ts';
import type { Endpoint } from './endpoint.ts';
import { wantsCertificate, type SendError } from './errors.ts';

const MAX_HEADER_BYTES = 32 * 1024;
/** Under the 5 s after which Node and Apache close an idle connection. A `Keep-Alive` header may raise it. */
const IDLE_MS = 4000;
const MAX_IDLE_MS = 60_000;

interface ResponseHandler extends Dispatcher.DispatchHandler {
  abort(error: SendError): void;
  /** Gets the response's bytes before the HTTP parser does. */
  onBytes(chunk: Buffer): void;
}

/** One keep-alive connection, which carries one request at a time. */
export class Connection {
  readonly poolKey: string;
  /** Set while the socket is being opened. */
  dial: Dial | null = null;
  /** Whether the socket has carried a request before the current one. */
  isReused = false;
  isIdle = false;
  /** Whether the server asked for a client certificate. Under TLS 1.3 its refusal comes only after the handshake. */
  wantsCertificate = false;
  /**
   * The handler of the request in flight, by which the pool aborts it. A Set of handlers in the pool would be simpler,
   * but a long-lived Set leaves its outgrown tables in the old generation of the heap, where they keep every
   * finished request alive until a full collection.
   */
  handler: ResponseHandler | null = null;
  private readonly client: Client;
  private readonly filter = new ContinueFilter();

  constructor(endpoint: Endpoint, dialer: Dialer, onDisconnect: (connection: Connection) => void) {
    this.poolKey = endpoint.poolKey;
    this.client = new Client(endpoint.origin, {
      // The exchange has one deadline for everything.
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: MAX_HEADER_BYTES,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: MAX_IDLE_MS,
      connect: (_, callback) => {
        this.isReused = false;
        this.dial = new Dial();
        dialer.open(endpoint, this.dial).then(
          (socket) => callback(null, this.adopt(socket)),
          (error: Error) => callback(error, null),
        );
      },
    }).on('disconnect', () => onDisconnect(this));
  }

  dispatch(options: Dispatcher.DispatchOptions, handler: ResponseHandler): void {
    this.handler = handler;
    this.filter.expectResponse();
    this.client.dispatch(options, handler);
  }

  destroy(): Promise<void> {
    this.dial?.cancel();
    return this.client.destroy();
  }

  private adopt(socket: Socket): Socket {
    this.dial = null;
    this.wantsCertificate = wantsCertificate(socket);
    const read = socket.read.bind(socket);
    socket.read = (size) => {
      const chunk = read(size) as Buffer | null;
      if (!chunk) return null;
      this.filter.rewrite(chunk);
      this.handler?.onBytes(chunk);
      return chunk;
    };
    return socket;
  }
}
