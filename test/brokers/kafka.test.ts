import { randomUUID } from 'node:crypto';
import kafkajs from 'kafkajs';
import { conformance, destination, type Arrived } from '../destinations/conformance.ts';
import { startRelay } from '../destinations/relay.ts';
import { freePort } from '../support/ports.ts';
import { until } from '../support/until.ts';
import { MAX_MESSAGE_BYTES, PASSWORD, startKafka, USERNAME } from './servers.ts';

const { subject, service, hook, arrived, sendTest } = conformance(async (tls) => {
  const [port, misleadingPort] = [await freePort(), await freePort()];
  const relay = await startRelay(port, { tls });
  // The service is allowed 127.0.0.1 alone.
  const forbidden = await startRelay(misleadingPort, { host: '127.0.0.2' });
  const broker = await startKafka([
    { port, advertised: relay.address },
    { port: misleadingPort, advertised: forbidden.address },
  ]);
  const kafka = new kafkajs.Kafka({ brokers: [`127.0.0.1:${broker.port}`], logLevel: kafkajs.logLevel.NOTHING });
  const addressOf = (options: object) =>
    destination('kafka', { brokers: [relay.address], username: USERNAME, password: PASSWORD, ...options });

  async function withAdmin<T>(work: (admin: kafkajs.Admin) => Promise<T>): Promise<T> {
    const admin = kafka.admin();
    return admin
      .connect()
      .then(() => work(admin))
      .finally(() => admin.disconnect());
  }

  /** Reads the whole topic, as a new consumer group. */
  async function read(topic: string): Promise<Arrived[]> {
    const offsets = await withAdmin((admin) => admin.fetchTopicOffsets(topic));
    const count = offsets.reduce((sum, { high }) => sum + Number(high), 0);
    const messages: Arrived[] = [];
    if (count === 0) return messages;
    const consumer = kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 50, retry: { retries: 20 } });
    try {
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({
        autoCommit: false,
        async eachMessage({ message: { headers, value, key } }) {
          const texts = Object.entries(headers!).map(([name, text]) => [name, String(text)]);
          messages.push({ headers: Object.fromEntries(texts), body: String(value), key: key?.toString() });
        },
      });
      await until(() => messages.length >= count);
      return messages;
    } finally {
      await consumer.disconnect();
    }
  }

  return {
    relay,
    forbidden,
    misleadingPort,
    addressOf,
    password: PASSWORD,
    missing: addressOf({ topic: 'missing' }),
    refusalCode: 'BROKER' as const,
    async newInbox() {
      const topic = randomUUID();
      const topics = [{ topic, numPartitions: 3, replicationFactor: 1 }];
      await until(() => withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false })).then(() => true));
      await until(() => read(topic));
      return { topic, address: (password = PASSWORD) => addressOf({ topic, password }), read: () => read(topic) };
    },
    restart: broker.restart,
    async stop() {
      await Promise.all([relay.close(), forbidden.close()]);
      await broker.stop();
    },
  };
}, MAX_MESSAGE_BYTES);

async function tryOut(options: object) {
  const { topic } = await subject().newInbox();
  return sendTest((await service().api.createWebhook(subject().addressOf({ topic, ...options }))).id);
}

test('the ordering key is the key of the record', async () => {
  const { tenantId, inbox } = await hook();
  await service().api.publish(tenantId, { orderingKey: 'order-1' });
  expect(await arrived(inbox, 1)).toMatchObject([{ key: 'order-1' }]);
});

test('SCRAM logs in', async () => {
  expect(await tryOut({ mechanism: 'scram-sha-512' })).toMatchObject({ isSuccessful: true });
  expect(await tryOut({ mechanism: 'scram-sha-512', password: 'wrong' })).toMatchObject({ responseStatus: 401 });
});

test('a bootstrap server that is down is passed over', async () => {
  const down = await startRelay(await freePort());
  const brokers = [down.address, subject().relay.address];
  expect(await tryOut({ brokers }).finally(down.close)).toMatchObject({ isSuccessful: true });
  expect(down.accepted).toBeGreaterThan(0);
});

test('a broker that the cluster advertises is held to the address rules', async () => {
  const result = await tryOut({ brokers: [`127.0.0.1:${subject().misleadingPort}`], tls: false });
  expect(result).toMatchObject({ errorCode: 'BLOCKED_ADDRESS' });
  expect(subject().forbidden.accepted).toBe(0);
});
