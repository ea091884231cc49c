import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

/** Stands for a socket that is still being dialled, for a client that wants one at once. Write after `connect`. */
export class PendingSocket extends Duplex {
  private socket: Socket | undefined;

  constructor(dialled: Promise<Socket>) {
    super({ allowHalfOpen: false });
    dialled.then(
      (socket) => this.attach(socket),
      (error: Error) => this.destroy(error),
    );
  }

  unref(): void {
    this.socket?.unref();
  }

  override _read(): void {
    this.socket?.resume();
  }

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error | null) => void): void {
    if (this.socket) this.socket.write(chunk, done);
    else done(new Error('Not connected yet'));
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.socket?.destroy();
    done(error);
  }

  private attach(socket: Socket): void {
    if (this.destroyed) return void socket.destroy();
    this.socket = socket
      .on('data', (chunk) => this.push(chunk) || socket.pause())
      .on('end', () => this.push(null))
      .on('error', (error) => this.destroy(error));
    this.emit('connect');
  }
}
