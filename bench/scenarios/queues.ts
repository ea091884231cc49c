import { connect } from 'amqplib';
import kafkajs from 'kafkajs';
import { PASSWORD, startKafka, startMoto, startRabbitmq, USERNAME } from '../../test/brokers/servers.ts';
import { callSqs } from '../../test/brokers/sqs-client.ts';
import type { Figures } from '../harness/figures.ts';
import type { Lifetime } from '../harness/lifetime.ts';
import { inParallel } from '../harness/load.ts';
import { nowMs, until } from '../harness/time.ts';
import { tenantsOf } from '../rig.ts';
import type { Trial } from '../trial.ts';
import { ALONE, type Scenario } from './scenario.ts';
import { Traffic } from './traffic.ts';

/** Unacknowledged messages at once, for the webhook and for the bare loop. */
const IN_FLIGHT = 64;
const NAME = 'bench';
/** As many, and about as long, as those of a real message. */
const HEADERS = {
  'content-type': 'application/json',
  'webhook-id': `evt_${'0'.repeat(26)}`,
  'webhook-attempt-id': `att_${'0'.repeat(30)}`,
  'webhook-delivery-id': `dlv_${'0'.repeat(26)}`,
  'webhook-event-type': 'invoice.paid',
  'webhook-timestamp': '1800000000',
  'webhook-signature': `v1,${'0'.repeat(44)}`,
};

interface Queue {
  /** For a webhook that sends to it. */
  options: object;
  /** With the bare client. Resolves at the acknowledgement that the destination also waits for. */
  send(body: string): Promise<unknown>;
  /** For a broker that slows as it fills. */
  empty?(): Promise<unknown>;
}

async function openSqs(lifetime: Lifetime): Promise<Queue> {
  const { port, stop } = await startMoto();
  lifetime.defer(stop);
  const keys = { accessKeyId: 'bench', secretAccessKey: 'bench' };
  const create = (): Promise<unknown> => callSqs(port, keys, 'CreateQueue', { QueueName: NAME });
  await create();
  const QueueUrl = `http://127.0.0.1:${port}/123456789012/${NAME}`;
  const MessageAttributes = Object.fromEntries(
    Object.entries(HEADERS).map(([name, StringValue]) => [name, { DataType: 'String', StringValue }]),
  );
  return {
    options: { ...keys, queueUrl: QueueUrl, region: 'us-east-1' },
    send: (MessageBody) => callSqs(port, keys, 'SendMessage', { QueueUrl, MessageBody, MessageAttributes }),
    empty: () => callSqs(port, keys, 'DeleteQueue', { QueueUrl }).then(create),
  };
}

async function openRabbitmq(lifetime: Lifetime): Promise<Queue> {
  const { port, url, stop } = await startRabbitmq();
  lifetime.defer(stop);
  const connection = await connect(url, { noDelay: true });
  lifetime.defer(() => connection.close());
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue(NAME);
  const properties = { mandatory: true, persistent: true, headers: HEADERS };
  return {
    options: { server: `127.0.0.1:${port}`, tls: false, routingKey: NAME, username: USERNAME, password: PASSWORD },
    send: (body) =>
      new Promise((resolve, reject) => {
        channel.sendToQueue(NAME, Buffer.from(body), properties, (error: Error | null) =>
          error ? reject(error) : resolve(null),
        );
      }),
  };
}

async function openKafka(lifetime: Lifetime): Promise<Queue> {
  const { port, stop } = await startKafka();
  lifetime.defer(stop);
  const brokers = [`127.0.0.1:${port}`];
  const kafka = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING, retry: { retries: 10 } });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  lifetime.defer(() => producer.disconnect());
  await producer.connect();
  return {
    options: { brokers, topic: NAME, tls: false },
    send: (value) => producer.send({ topic: NAME, acks: -1, messages: [{ value, headers: HEADERS }] }),
  };
}

/** Both send to one broker, after a bare loop that is not timed has warmed it up. */
async function compare(trial: Trial, use: string, queue: Queue, events: number): Promise<Figures> {
  const [tenantId] = tenantsOf(1) as [string];
  const traffic = new Traffic([tenantId]);
  const loop = (): Promise<void> => inParallel(events, IN_FLIGHT, (index) => queue.send(traffic.event(index).payload));
  await queue.send('{}');
  await loop();
  await queue.empty?.();
  const bareStartMs = nowMs();
  await loop();
  const barePerSecond = (events * 1000) / (nowMs() - bareStartMs);

  await queue.empty?.();
  const service = await trial.startService();
  await service.graphql('mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }', {
    input: { tenantId, maxConcurrency: IN_FLIGHT, destination: { use, options: JSON.stringify(queue.options) } },
  });
  await traffic.buildBacklog(service, events);
  const perSecond = await trial.measure(service, async () => {
    const startMs = await service.resume();
    await until(
      'the queue to drain',
      async () => !(await trial.database.number('select count(*) from (select from hookwright.due limit 1) d')),
    );
    return (events * 1000) / (nowMs() - startMs);
  });
  const sent = await trial.database.number(`select count(*) from ${service.logTable} where error_code is null`);
  if (sent !== events) throw new Error(`Only ${sent} of ${events} messages were acknowledged.`);
  return { perSecond, barePerSecond, shareOfBare: perSecond / barePerSecond };
}

function scenarioOf(
  name: string,
  title: string,
  events: number,
  open: (lifetime: Lifetime) => Promise<Queue>,
): Scenario {
  return {
    name,
    title: `Drain to ${title}`,
    senders: ALONE,
    run: async (trial) => compare(trial, name, await open(trial.lifetime), trial.scaled(events)),
    targets: [
      { label: `To ${title}, a second`, figure: 'perSecond' },
      { label: `To ${title}, as a share of a bare loop on its client`, figure: 'shareOfBare', atLeast: 0.5 },
    ],
  };
}

/** They need the brokers that `.ci/brokers` installs, so they are listed only under it. */
export const queues: Scenario[] = process.env.BROKERS_DIR
  ? [
      scenarioOf('sqs', 'SQS (moto)', 500, openSqs),
      scenarioOf('rabbitmq', 'RabbitMQ', 100_000, openRabbitmq),
      scenarioOf('kafka', 'Kafka', 50_000, openKafka),
    ]
  : [];
