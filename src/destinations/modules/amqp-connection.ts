import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { ChannelModel } from 'amqplib';

interface Connection {
  open(fields: object, done: (error: Error | null) => void): void;
}

/**
 * Opens an AMQP connection on a socket that is already connected. amqplib's `connect` always dials by itself, past the
 * address rules and the proxy, so this does its remaining steps with the library's inner classes. That is why
 * package.json pins its version.
 */
export function openAmqp(
  socket: Socket,
  login: { username: string; password: string; vhost: string },
): Promise<ChannelModel> {
  const load = createRequire(createRequire(import.meta.url).resolve('amqplib'));
  const { Connection } = load('./lib/connection.js') as { Connection: new (socket: Socket) => Connection };
  const { ChannelModel } = load('./lib/channel_model.js') as { ChannelModel: new (inner: Connection) => ChannelModel };
  const fields = {
    clientProperties: {
      product: 'Hookwright',
      capabilities: { publisher_confirms: true, 'basic.nack': true, authentication_failure_close: true },
    },
    mechanism: 'PLAIN',
    response: Buffer.from(`\0${login.username}\0${login.password}`),
    locale: 'en_US',
    channelMax: 0,
    frameMax: 131_072,
    heartbeat: 60,
    virtualHost: login.vhost,
    capabilities: '',
    insist: 0,
  };
  return new Promise((resolve, reject) => {
    const connection = new Connection(socket);
    // A lost connection also fails whatever waits on it, which is where it is reported.
    const model = new ChannelModel(connection).on('error', () => {});
    connection.open(fields, (error) => (error ? reject(error) : resolve(model)));
  });
}
