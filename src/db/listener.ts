import { EventEmitter } from 'node:events';
import pg from 'pg';
import type { Logger } from 'pino';
import { PostgresClient } from './client.ts';
import type { DatabaseClock } from './clock.ts';
import { connectionOptions, SESSION_SETTINGS } from './connection.ts';
import type { Session } from './database.ts';

const PING_EVERY_MS = 1000;
const STALLED_AFTER_MS = 4000;
/** A try that began during an outage may never be answered, and must not delay the next for long. */
const CONNECT_WITHIN_MS = 2500;
const PING = `select date_part('epoch', clock_timestamp()) * 1000 as ms,
  current_setting('transaction_read_only')::boolean as "isReadOnly"`;

interface Pong {
  ms: number;
  isReadOnly: boolean;
}

/** Kinds of change to rows. Each comes with the id or name of the row, where there are many. */
const CHANGES = [
  // Anything that a user can see of a webhook.
  'webhook',
  // Where or how a webhook is sent to, or its queue, such that what a sender holds in memory is out of date.
  'target',
  'tenant',
  'key',
  'policy',
  'eventType',
  'recovery',
  'setting',
  'workers',
] as const;

interface Events extends Record<(typeof CHANGES)[number], [id: string]> {
  /** For `parseDeliveryChanges`. */
  deliveries: [text: string];
  /** For `parseHints`. */
  ready: [text: string];
  /** Notifications may be missed from now on. */
  lost: [];
  /** Notifications flow again. Whatever was cached in the meantime may be stale. */
  connected: [];
}

/** This process's line to all the others. It hands on the triggers' notifications in commit order, and sets the clock. */
export class Listener extends EventEmitter<Events> implements Pick<Session, 'query'> {
  private client?: pg.Client;
  private timer?: NodeJS.Timeout;
  private checking?: Promise<void>;
  /** A pg client runs one query at a time. */
  private lastQuery: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly url: string,
    private readonly clock: DatabaseClock,
    private readonly log: Logger,
  ) {
    super();
    this.setMaxListeners(0);
  }

  get isConnected(): boolean {
    return this.client !== undefined;
  }

  async start(): Promise<void> {
    await this.connect();
    this.timer = setInterval(() => {
      this.checking ??= this.check().finally(() => (this.checking = undefined));
    }, PING_EVERY_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await this.checking;
    const client = this.client;
    this.client = undefined;
    const timer = setTimeout(() => client?.connection.stream.destroy(), STALLED_AFTER_MS);
    await client?.end();
    clearTimeout(timer);
  }

  /** An answer proves that every notification committed before the query has been handed on. */
  query<Row>(sql: Parameters<Session['query']>[0], values?: unknown[]): Promise<Row[]> {
    const answer = this.lastQuery.then(async () => {
      const client = this.client;
      if (!client) throw new Error('Connection terminated');
      try {
        return (await client.query(typeof sql === 'string' ? { text: sql, values } : { ...sql, values })).rows as Row[];
      } catch (error) {
        if (!(error instanceof pg.DatabaseError)) this.drop(client, error);
        throw error;
      }
    });
    this.lastQuery = answer.catch(() => {});
    return answer;
  }

  private async check(): Promise<void> {
    const { client } = this;
    try {
      await (client ? this.ping(() => this.query(PING)) : this.connect());
    } catch (error) {
      if (client) this.drop(client, error);
      this.log.debug({ err: error }, 'The database does not answer');
    }
  }

  /** A server that is read-only counts as away, since after a failover its address leads to another. */
  private ping(ask: () => Promise<Pong[]>): Promise<void> {
    return this.clock.adjust(async () => {
      const [pong] = await ask();
      if (pong!.isReadOnly) throw new Error('The database is read-only');
      return pong!.ms;
    });
  }

  private async connect(): Promise<void> {
    const client = new PostgresClient({
      ...connectionOptions(this.url),
      connectionTimeoutMillis: CONNECT_WITHIN_MS,
      query_timeout: STALLED_AFTER_MS,
    });
    try {
      await client.connect();
      client.on('error', (error) => this.drop(client, error));
      client.on('notification', ({ channel, payload = '' }) => this.handOn(channel, payload));
      await client.query(
        `${SESSION_SETTINGS} listen hookwright_change; listen hookwright_delivery; listen hookwright_ready`,
      );
      await this.ping(async () => (await client.query<Pong>(PING)).rows);
    } catch (error) {
      void client.end();
      throw error;
    }
    this.client = client;
    if (this.timer) this.log.info('The database is back');
    this.emit('connected');
  }

  private drop(client: pg.Client, error: unknown): void {
    if (client !== this.client) return;
    this.client = undefined;
    void client.end();
    this.log.warn({ err: error }, 'Lost the database; sending waits until it is back');
    this.emit('lost');
  }

  private handOn(channel: string, payload: string): void {
    if (channel === 'hookwright_delivery') this.emit('deliveries', payload);
    else if (channel === 'hookwright_ready') this.emit('ready', payload);
    else {
      // Any role in the database may notify, with any text.
      const kind = CHANGES.find((name) => payload.startsWith(`${name} `));
      if (kind) this.emit(kind, payload.slice(kind.length + 1));
    }
  }
}
