import { Connection } from './connection.ts';
import type { Dialer } from './dialer.ts';
import type { Endpoint } from './endpoint.ts';
import type { SendError } from './errors.ts';

/** Bounds the file descriptors that idle connections hold. */
const MAX_IDLE = 10_000;

/**
 * Idle connections, in a stack for each origin and set of rules. undici's own Pool scans all of its clients for each
 * request, which is slow with thousands in flight. Reusing the newest lets the surplus time out.
 */
export class Pool {
  private readonly stacks = new Map<string, { idle: Connection[]; open: number }>();
  private readonly all = new Set<Connection>();
  private idleCount = 0;

  constructor(private readonly dialer: Dialer) {}

  take(endpoint: Endpoint): Connection {
    const connection = this.stacks.get(endpoint.poolKey)?.idle.pop();
    if (!connection) return this.open(endpoint);
    connection.isIdle = false;
    this.idleCount--;
    return connection;
  }

  open(endpoint: Endpoint): Connection {
    const stack = this.stacks.get(endpoint.poolKey);
    if (stack) stack.open++;
    else this.stacks.set(endpoint.poolKey, { idle: [], open: 1 });
    const connection = new Connection(endpoint, this.dialer, this.onDisconnect);
    this.all.add(connection);
    return connection;
  }

  release(connection: Connection): void {
    if (this.idleCount >= MAX_IDLE) return void this.discard(connection);
    connection.handler = null;
    connection.isIdle = true;
    connection.isReused = true;
    this.idleCount++;
    this.stacks.get(connection.poolKey)!.idle.push(connection);
  }

  discard(connection: Connection): Promise<void> {
    const stack = this.stacks.get(connection.poolKey)!;
    if (connection.isIdle) {
      connection.isIdle = false;
      this.idleCount--;
      stack.idle.splice(stack.idle.indexOf(connection), 1);
    }
    this.all.delete(connection);
    if (--stack.open === 0) this.stacks.delete(connection.poolKey);
    return connection.destroy();
  }

  async close(error: SendError): Promise<void> {
    for (const { handler } of this.all) handler?.abort(error);
    await Promise.all([...this.all].map((connection) => this.discard(connection)));
  }

  /** A connection in use is its exchange's to release or discard. */
  private readonly onDisconnect = (connection: Connection): void => {
    if (connection.isIdle) void this.discard(connection);
  };
}
