import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import type { Hold, Quota } from '../api/index.ts';
import { SMALL_REQUEST_BYTES } from './json-limits.ts';

const PING_EVERY_MS = 12_000;
/** A large message holds its tenant's room while it arrives, so it gets about as long as an HTTP request does. */
const MOST_PINGS_PER_MESSAGE = 5;
/** Of a short frame from a client. */
const FRAME_HEADER_BYTES = 6;

/** One WebSocket, which reads and writes within its tenant's quota. Until it has one, it may send very little. */
export class SocketConnection {
  private quota?: Quota;
  private readonly queue: { message: Buffer; hold?: Hold }[] = [];
  /** What has come of the message that is now arriving or, while there is no quota, of all messages. */
  private arrivedBytes = 0;
  private arriving?: Hold;
  private pingsWhileArriving = 0;
  private pauses = 0;

  constructor(
    private readonly webSocket: WebSocket,
    private readonly socket: Socket,
    private readonly handle: (message: Buffer) => void,
  ) {
    socket.prependListener('data', (chunk: Buffer) => this.countArrival(chunk.length));
    webSocket.on('message', (message: Buffer) => this.enqueue(message));
    webSocket.on('close', () => this.arriving?.release());
    this.keepAlive();
  }

  /** Throws if the tenant has too many sockets. */
  admit(quota: Quota): void {
    if (this.quota || this.webSocket.readyState !== this.webSocket.OPEN) return;
    this.webSocket.once('close', quota.sockets.open());
    this.quota = quota;
  }

  /**
   * graphql-ws waits for each message to be sent before it makes the next, which would cost a system call for each.
   * So the messages of one iteration of the event loop go in one write, and only one that fills the buffer is waited for.
   */
  async send(message: string): Promise<void> {
    const { webSocket, socket } = this;
    if (webSocket.readyState !== webSocket.OPEN) return;
    if (socket.writableCorked === 0) {
      socket.cork();
      setImmediate(() => socket.uncork());
    }
    if (socket.writableLength + message.length < socket.writableHighWaterMark) return webSocket.send(message);
    // A write fails only as the socket closes, which ends its operations anyway.
    await new Promise((resolve) => {
      webSocket.send(message, resolve);
      socket.uncork();
    });
  }

  private countArrival(bytes: number): void {
    if ((this.arrivedBytes += bytes) <= SMALL_REQUEST_BYTES) return;
    if (!this.quota) return this.webSocket.terminate();
    const room = (this.arriving ??= this.quota.requestBytes.open()).reserve(bytes);
    if (room) void this.pauseFor(room).catch(() => {});
  }

  private enqueue(message: Buffer): void {
    const { quota, queue, arriving: hold } = this;
    if (!quota) return this.handle(message);
    this.arriving = undefined;
    this.arrivedBytes = this.pingsWhileArriving = 0;
    if (queue.push({ message, hold }) === 1) void this.pauseFor(this.handleQueue(quota));
  }

  private async handleQueue({ throttle }: Quota): Promise<void> {
    const { queue, webSocket } = this;
    for (; queue[0]; queue.shift()!.hold?.release()) {
      // A message may be answered, so a client that reads nothing is not listened to.
      if (this.socket.writableNeedDrain) await this.drained();
      await throttle.wait();
      if (webSocket.readyState === webSocket.OPEN) this.handle(queue[0].message);
    }
  }

  private drained(): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => resolve(void this.socket.off('drain', done).off('close', done));
      this.socket.on('drain', done).on('close', done);
    });
  }

  private async pauseFor(work: Promise<void>): Promise<void> {
    if (this.pauses++ === 0) this.webSocket.pause();
    await work.finally(() => --this.pauses === 0 && this.webSocket.resume());
  }

  /** The pong must repeat the ping's text, which only a client that has read all before it can do. */
  private keepAlive(): void {
    const { webSocket, socket } = this;
    let awaited: string | null = null;
    const timer = setInterval(() => {
      if (this.arriving && ++this.pingsWhileArriving > MOST_PINGS_PER_MESSAGE) return webSocket.terminate();
      // While we do not read, a pong cannot be seen. The client is then dropped only if it does not read either.
      if (awaited === null) webSocket.ping((awaited = randomUUID()));
      else if (this.pauses === 0 || socket.writableNeedDrain) webSocket.terminate();
    }, PING_EVERY_MS);
    const discount = (data: Buffer): void => void (this.arrivedBytes -= data.length + FRAME_HEADER_BYTES);
    webSocket.on('close', () => clearInterval(timer));
    webSocket.on('pong', (data) => {
      discount(data);
      if (String(data) === awaited) awaited = null;
    });
    webSocket.on('ping', (data) => {
      discount(data);
      if (!socket.writableNeedDrain) webSocket.pong(data);
    });
  }
}
