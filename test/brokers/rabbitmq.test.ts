import { randomUUID } from 'node:crypto';
import { connect, type Channel } from 'amqplib';
import { conformance, destination, type Arrived } from '../destinations/conformance.ts';
import { startRelay } from '../destinations/relay.ts';
import { MAX_MESSAGE_BYTES, PASSWORD, startRabbitmq, USERNAME } from './servers.ts';

const { subject, service, arrived, sendTest } = conformance(async (tls) => {
  const broker = await startRabbitmq();
  const relay = await startRelay(broker.port, { tls });
  const addressOf = (options: object) =>
    destination('rabbitmq', { server: relay.address, username: USERNAME, password: PASSWORD, ...options });

  async function withChannel<T>(work: (channel: Channel) => Promise<T>): Promise<T> {
    const connection = await connect(broker.url, { noDelay: true });
    return work(await connection.createChannel()).finally(() => connection.close());
  }

  return {
    relay,
    addressOf,
    withChannel,
    port: broker.port,
    password: PASSWORD,
    missing: addressOf({ routingKey: 'no-such-queue' }),
    refusalCode: 'BROKER' as const,
    async newInbox(options = {}) {
      const { queue } = await withChannel((channel) => channel.assertQueue(randomUUID(), options));
      const messages: Arrived[] = [];
      return {
        queue,
        address: (password = PASSWORD) => addressOf({ routingKey: queue, password }),
        read: () =>
          withChannel(async (channel) => {
            for (let got; (got = await channel.get(queue, { noAck: true }));) {
              messages.push({ headers: got.properties.headers!, body: got.content.toString() });
            }
            return messages;
          }),
      };
    },
    restart: broker.restart,
    async stop() {
      await relay.close();
      await broker.stop();
    },
  };
}, MAX_MESSAGE_BYTES);

async function tryOut(options: object) {
  return sendTest((await service().api.createWebhook(subject().addressOf(options))).id);
}

test('an exchange routes by the event type, also without TLS, and the ordering key is a header', async () => {
  const inbox = await subject().newInbox();
  await subject().withChannel((channel) => channel.bindQueue(inbox.queue, 'amq.topic', 'order.*'));
  const address = subject().addressOf({ server: `127.0.0.1:${subject().port}`, tls: false, exchange: 'amq.topic' });
  const { tenantId } = await service().api.createWebhook(address);
  await service().api.publish(tenantId, { orderingKey: 'order-1' });
  expect(await arrived(inbox, 1)).toMatchObject([{ headers: { 'webhook-ordering-key': 'order-1' } }]);
});

test('a missing exchange, a missing virtual host and a full queue are told apart', async () => {
  expect(await tryOut({ exchange: 'none' })).toMatchObject({
    responseStatus: 404,
    error: expect.stringContaining("no exchange 'none'"),
  });
  expect(await tryOut({ vhost: 'none', routingKey: 'q' })).toMatchObject({
    responseStatus: 403,
    error: expect.stringContaining('virtual host'),
  });
  const { queue } = await subject().newInbox({ maxLength: 0, overflow: 'reject-publish' });
  expect(await tryOut({ routingKey: queue })).toMatchObject({
    responseStatus: 503,
    error: expect.stringContaining('nack'),
  });
});
