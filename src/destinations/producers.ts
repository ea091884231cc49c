import { setTimeout as sleep } from 'node:timers/promises';
import { ReceiverError } from '../transport/errors.ts';
import { ServiceFaultError, type AddressRules, type Transport } from '../transport/index.ts';
import { isBrokerRefusal, type BrokerMessage, type Network, type Producer } from './module.ts';
import { ProducerNetwork } from './producer-network.ts';

const IDLE_MS = 30_000;
/** How long a producer may take to say goodbye before its sockets are destroyed. */
const CLOSING_MS = 1000;

/** How to open one webhook's producer. */
export interface ProducerSource {
  /** Equal only for the same webhook, options and address rules. */
  key: string;
  rules: AddressRules;
  connect(network: Network): Producer | Promise<Producer>;
}

interface Entry {
  key: string;
  network: ProducerNetwork;
  producer: Promise<Producer>;
  /** The means to fail each send that is under way. */
  sending: Set<(error: Error) => void>;
  idleTimer?: NodeJS.Timeout;
}

/**
 * The open producers. Each webhook has its own, so that a broker that hangs or blocks holds up no other. One that has
 * timed out or lost its connection takes no more messages, and closes once those under way have ended.
 */
export class Producers {
  private readonly current = new Map<string, Entry>();
  private readonly open = new Set<Entry>();
  private isClosed = false;

  constructor(
    private readonly transport: Pick<Transport, 'connect' | 'send'>,
    private readonly idleMs = IDLE_MS,
  ) {}

  /** Settles within `timeoutMs`, connecting included. */
  async send(source: ProducerSource, message: BrokerMessage, timeoutMs: number): Promise<object | void> {
    if (this.isClosed) throw new ServiceFaultError('INTERNAL', 'Not sent: the service is stopping');
    const entry = this.current.get(source.key) ?? this.add(source);
    entry.network.timeoutMs = Math.max(entry.network.timeoutMs, timeoutMs);
    clearTimeout(entry.idleTimer);
    let fail!: (error: Error) => void;
    const sent = new Promise<object | void>((resolve, reject) => {
      entry.sending.add((fail = reject));
      entry.producer
        .then((producer) => (entry.sending.has(fail) ? producer.send(message) : undefined))
        .then(resolve, reject);
    });
    const timer = setTimeout(() => {
      fail(
        new ReceiverError(
          'TIMEOUT',
          `The broker did not acknowledge the message within ${timeoutMs} ms; check its health`,
        ),
      );
    }, timeoutMs);
    try {
      return await sent;
    } catch (error) {
      if (!isBrokerRefusal(error)) this.retire(entry);
      throw error;
    } finally {
      clearTimeout(timer);
      entry.sending.delete(fail);
      if (entry.sending.size === 0) this.release(entry);
    }
  }

  /** Aborts what is under way, and closes every producer. */
  async close(): Promise<void> {
    this.isClosed = true;
    const error = new ServiceFaultError('INTERNAL', 'Aborted: the service is stopping');
    for (const { sending } of this.open) for (const fail of sending) fail(error);
    await Promise.all([...this.open].map((entry) => this.end(entry)));
  }

  private add(source: ProducerSource): Entry {
    const network = new ProducerNetwork(this.transport, source.rules);
    const producer = Promise.resolve(network).then(source.connect);
    const entry: Entry = { key: source.key, network, producer, sending: new Set() };
    producer.catch(() => this.retire(entry));
    this.current.set(entry.key, entry);
    this.open.add(entry);
    return entry;
  }

  private retire(entry: Entry): void {
    if (this.current.get(entry.key) === entry) this.current.delete(entry.key);
  }

  private release(entry: Entry): void {
    if (this.current.get(entry.key) !== entry) void this.end(entry);
    else entry.idleTimer = setTimeout(() => void this.end(entry), this.idleMs).unref();
  }

  private async end(entry: Entry): Promise<void> {
    if (!this.open.delete(entry)) return;
    this.retire(entry);
    clearTimeout(entry.idleTimer);
    // A failure to close changes nothing, since the sockets are destroyed next.
    const closed = entry.producer.then((producer) => producer.close?.()).catch(() => {});
    await Promise.race([closed, sleep(CLOSING_MS, undefined, { ref: false })]);
    entry.network.close();
  }
}
