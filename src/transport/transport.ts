import type { Socket } from 'node:net';
import type { Outcome } from '../base/outcome.ts';
import { Dialer, type Dial, type DialerOptions, type Peer } from './dialer.ts';
import { ServiceFaultError } from './errors.ts';
import { Exchange, type OutgoingRequest } from './exchange.ts';
import { Pool } from './pool.ts';

export type TransportOptions = DialerOptions;

/** Sends requests to receivers over pooled connections, under each endpoint's address rules. */
export class Transport {
  private readonly dialer: Dialer;
  private readonly pool: Pool;
  private isClosed = false;

  constructor(options: TransportOptions = {}) {
    this.dialer = new Dialer(options);
    this.pool = new Pool(this.dialer);
  }

  /** Whatever the receiver does is an outcome. Rejects with a ServiceFaultError when the fault is ours. */
  send(request: OutgoingRequest): Promise<Outcome> {
    if (this.isClosed) return Promise.reject(new ServiceFaultError('INTERNAL', 'Not sent: the service is stopping'));
    return new Promise((resolve, reject) => new Exchange(request, this.pool, resolve, reject));
  }

  /** A connection for another protocol, under the same rules and proxy. Whoever holds the `dial` closes it. */
  connect(peer: Omit<Peer, 'poolKey'>, dial: Dial): Promise<Socket> {
    return this.dialer.open({ ...peer, poolKey: `${peer.host} ${peer.port} ${peer.rules.key}` }, dial, []);
  }

  /** Aborts what is in flight, and closes every connection. */
  async close(): Promise<void> {
    this.isClosed = true;
    const closed = this.pool.close(new ServiceFaultError('INTERNAL', 'Aborted: the service is stopping'));
    this.dialer.close();
    await closed;
  }
}
