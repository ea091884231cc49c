import type { ChannelModel, ConfirmChannel, Message } from 'amqplib';
import { z } from 'zod';
import { codeOf, messageOf } from '../../base/errors.ts';
import { BrokerRefusal, defineDestination, type BrokerMessage, type Producer, type RefusalReason } from '../module.ts';
import { openAmqp } from './amqp-connection.ts';
import { parseServer, server, tls } from './server.ts';

/** By AMQP reply code. */
const REASONS: Record<string, RefusalReason> = { 403: 'FORBIDDEN', 404: 'NOT_FOUND', 406: 'INVALID' };
const SIZE_LIMIT = /larger than (?:configured )?max size (\d+)/;

interface Route {
  exchange: string;
  routingKey?: string | undefined;
}

/** A channel with publisher confirms. The broker refuses a message by closing it, which fails all that are unconfirmed. */
interface Publishing {
  channel: ConfirmChannel;
  /** The attempt ids of the messages that came back as unroutable. A message comes back before its confirm. */
  returned: Set<unknown>;
  refusal?: Error;
}

class RabbitProducer implements Producer {
  private connection: ChannelModel | undefined;
  private publishing: Promise<Publishing> | undefined;
  /** Known once the broker has refused a larger message. */
  private maxBytes = Infinity;

  constructor(
    private readonly connect: () => Promise<ChannelModel>,
    private readonly route: Route,
  ) {}

  /** Connects again if the broker has closed the channel or the connection. */
  private open(): Promise<Publishing> {
    return (this.publishing ??= this.openChannel().catch((error: unknown) => {
      this.publishing = undefined;
      throw error;
    }));
  }

  async send(message: BrokerMessage): Promise<void> {
    const { maxBytes } = this;
    if (message.body.length > maxBytes) {
      throw new BrokerRefusal(
        'TOO_LARGE',
        `The message has ${message.body.length} bytes, and RabbitMQ takes ${maxBytes}`,
      );
    }
    const publishing = await this.open();
    const error = await this.publish(publishing.channel, message);
    if (publishing.returned.delete(message.headers['webhook-attempt-id'])) {
      throw new BrokerRefusal(
        'NOT_FOUND',
        'RabbitMQ could not route the message to any queue; check the routing key and bindings',
      );
    }
    if (!error) return;
    // The channel was closed for a message that is too large: this one, or another that was under way.
    if (this.maxBytes < maxBytes) return this.send(message);
    const { refusal } = publishing;
    if (refusal)
      throw new BrokerRefusal(
        REASONS[codeOf(refusal)] ?? 'UNAVAILABLE',
        `RabbitMQ refused the message: ${refusal.message}`,
      );
    if (error.message !== 'message nacked') throw error;
    throw new BrokerRefusal('UNAVAILABLE', 'RabbitMQ did not take the message (nack); check whether the queue is full');
  }

  async close(): Promise<void> {
    await this.connection?.close();
  }

  private publish(channel: ConfirmChannel, { headers, body, orderingKey }: BrokerMessage): Promise<Error | null> {
    const type = headers['webhook-event-type'];
    const { exchange, routingKey = type ?? 'batch' } = this.route;
    const properties = {
      mandatory: true,
      persistent: true,
      contentType: headers['content-type'],
      messageId: headers['webhook-id'],
      timestamp: Number(headers['webhook-timestamp']),
      type,
      headers: orderingKey ? { ...headers, 'webhook-ordering-key': orderingKey } : headers,
    };
    return new Promise((resolve) => channel.publish(exchange, routingKey, body, properties, resolve));
  }

  private async openChannel(): Promise<Publishing> {
    this.connection ??= (await this.connect()).on('close', () => (this.connection = undefined));
    const channel = await this.connection.createConfirmChannel();
    const publishing: Publishing = { channel, returned: new Set() };
    channel.on('return', ({ properties }: Message) =>
      publishing.returned.add(properties.headers?.['webhook-attempt-id']),
    );
    channel.on('close', () => (this.publishing = undefined));
    channel.on('error', (error: Error) => {
      publishing.refusal = error;
      this.maxBytes = Number(SIZE_LIMIT.exec(error.message)?.[1] ?? this.maxBytes);
    });
    return publishing;
  }
}

function explainHandshake(error: unknown): never {
  const text = messageOf(error);
  if (/ACCESS.REFUSED/.test(text))
    throw new BrokerRefusal('UNAUTHENTICATED', 'RabbitMQ refused the user name or password');
  if (!/NOT.ALLOWED|Expected ConnectionOpenOk/.test(text)) throw error;
  throw new BrokerRefusal(
    'FORBIDDEN',
    'RabbitMQ refused the virtual host; check that it exists and that the user may use it',
  );
}

const shortText = z.string().refine((text) => Buffer.byteLength(text) <= 255, 'must be at most 255 bytes');

export const rabbitmq = defineDestination({
  name: 'rabbitmq',
  description: 'A RabbitMQ exchange or queue, with publisher confirms.',
  options: z
    .object({
      server: server.describe('Host and port. The default port is 5671, or 5672 without TLS.'),
      tls,
      vhost: shortText.min(1).default('/').describe('The virtual host.'),
      exchange: shortText
        .default('')
        .describe('Leave it out to send straight to the queue that the routing key names.'),
      routingKey: shortText.optional().describe('Default: the event type, or "batch" for a batch.'),
      username: shortText.min(1).describe('A user that may write to the exchange.'),
      password: z.string().min(1).max(4096).describe("That user's password."),
    })
    .refine(({ exchange, routingKey }) => exchange || routingKey, {
      path: ['routingKey'],
      error: "is required without an exchange; give the queue's name",
    }),
  secrets: ['password'],

  addresses({ server, tls, vhost, exchange, routingKey }) {
    const path = [vhost, exchange || 'amq.default', ...(routingKey ? [routingKey] : [])].map(encodeURIComponent);
    return [`${tls ? 'amqps' : 'amqp'}://${parseServer(server, tls, tls ? 5671 : 5672).authority}/${path.join('/')}`];
  },

  connect(options, network) {
    const address = parseServer(options.server, options.tls, options.tls ? 5671 : 5672);
    const open = async (): Promise<ChannelModel> =>
      openAmqp(await network.connect(address), options).catch(explainHandshake);
    return new RabbitProducer(open, options);
  },
});
