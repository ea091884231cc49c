import type { Socket } from 'node:net';
import { Dial } from '../transport/dialer.ts';
import { ReceiverError } from '../transport/errors.ts';
import { endpointOf, type AddressRules, type Transport } from '../transport/index.ts';
import type { HttpAnswer, Network, Server } from './module.ts';

const ANSWER_CHARS = 16_384;
/** More than a cluster has brokers. Each that a server names is dialled, so it must not be able to name thousands. */
const MAX_SOCKETS = 256;

/** One producer's way out. It keeps track of what the producer opens, so that nothing outlives it. */
export class ProducerNetwork implements Network {
  /** The longest timeout of the attempts so far, since a module does not say which attempt a POST is for. */
  timeoutMs = 0;
  private readonly dials = new Set<Dial>();
  private isClosed = false;

  constructor(
    private readonly transport: Pick<Transport, 'connect' | 'send'>,
    private readonly rules: AddressRules,
  ) {}

  async connect(server: Server): Promise<Socket> {
    if (this.isClosed) throw new ReceiverError('CONNECTION', 'The connection to the broker has been closed');
    if (this.dials.size >= MAX_SOCKETS) {
      throw new ReceiverError('CONNECTION', `The destination needs more than ${MAX_SOCKETS} connections`);
    }
    const dial = new Dial();
    this.dials.add(dial);
    try {
      const socket = await this.transport.connect({ ...server, rules: this.rules }, dial);
      return socket.once('close', () => this.dials.delete(dial));
    } catch (error) {
      dial.cancel();
      this.dials.delete(dial);
      throw error;
    }
  }

  async post(url: string, headers: Record<string, string>, body: Buffer): Promise<HttpAnswer> {
    const endpoint = endpointOf({ url, password: null, headers: {}, rules: this.rules });
    const request = { endpoint, headers, body, timeoutMs: this.timeoutMs, responseBodyChars: ANSWER_CHARS };
    const outcome = await this.transport.send(request);
    if (outcome.status === 0) throw new ReceiverError(outcome.errorCode!, outcome.error!);
    return outcome;
  }

  close(): void {
    this.isClosed = true;
    for (const dial of this.dials) dial.cancel();
  }
}
