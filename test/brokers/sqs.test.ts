import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import { conformance, destination, type Arrived } from '../destinations/conformance.ts';
import { startRelay } from '../destinations/relay.ts';
import { startMoto } from './servers.ts';
import { callAws, callSqs, type Keys } from './sqs-client.ts';

/** Makes a user that may do anything, and then has moto verify every signature. */
async function requireKeys(port: number): Promise<Keys> {
  const iam = (Action: string, input = {}) => {
    const form = new URLSearchParams({ Action, Version: '2010-05-08', UserName: 'sender', ...input });
    return callAws(port, { accessKeyId: 'none', secretAccessKey: 'none' }, 'iam', {}, form.toString());
  };
  await iam('CreateUser');
  const policy = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: '*', Resource: '*' }] };
  await iam('PutUserPolicy', { PolicyName: 'all', PolicyDocument: JSON.stringify(policy) });
  const xml = await iam('CreateAccessKey');
  const field = (name: string) => new RegExp(`<${name}>(.*?)<`).exec(xml)![1]!;
  await (await request(`http://127.0.0.1:${port}/moto-api/reset-auth`, { method: 'POST', body: '0' })).body.dump();
  return { accessKeyId: field('AccessKeyId'), secretAccessKey: field('SecretAccessKey') };
}

const { subject, service, arrived } = conformance(async (tls) => {
  const moto = await startMoto();
  const relay = await startRelay(moto.port, { tls });
  const keys = await requireKeys(moto.port);
  const sqs = (action: string, input: object) => callSqs(moto.port, keys, action, input);
  const addressOf = (name: string, secretAccessKey = keys.secretAccessKey) =>
    destination('sqs', {
      ...keys,
      secretAccessKey,
      region: 'us-east-1',
      queueUrl: `https://${relay.address}/123456789012/${name}`,
    });
  return {
    relay,
    password: keys.secretAccessKey,
    missing: addressOf('missing'),
    refusalCode: 'BROKER' as const,
    async newInbox(isFifo = false) {
      const QueueName = randomUUID() + (isFifo ? '.fifo' : '');
      const { QueueUrl } = await sqs('CreateQueue', { QueueName, Attributes: isFifo ? { FifoQueue: 'true' } : {} });
      const messages: Arrived[] = [];
      return {
        address: (password?: string) => addressOf(QueueName, password),
        async read() {
          const all = { MessageAttributeNames: ['All'], MessageSystemAttributeNames: ['All'] };
          const { Messages = [] } = await sqs('ReceiveMessage', {
            QueueUrl,
            MaxNumberOfMessages: 10,
            VisibilityTimeout: 600,
            ...all,
          });
          for (const { Body, MessageAttributes, Attributes } of Messages) {
            const attributes = Object.entries<{ StringValue: string }>(MessageAttributes);
            const headers = Object.fromEntries(attributes.map(([name, { StringValue }]) => [name, StringValue]));
            messages.push({ headers, body: Body, key: Attributes?.MessageGroupId });
          }
          return messages;
        },
      };
    },
    // moto keeps its queues in memory, so only the connections are lost.
    restart: async () => relay.drop(),
    async stop() {
      await relay.close();
      await moto.stop();
    },
  };
}, 1_100_000);

test('a FIFO queue gets the ordering key as its group, hashed if SQS would refuse it', async () => {
  const inbox = await subject().newInbox(true);
  const { tenantId } = await service().api.createWebhook(inbox.address());
  const ids = await service().api.publishMany(tenantId, [{ orderingKey: 'order-1' }, { orderingKey: 'naïve key' }, {}]);
  const messages = await arrived(inbox, 3);
  const groups = ids.map((id) => messages.find(({ headers }) => headers['webhook-id'] === id)!.key);
  expect(groups).toEqual(['order-1', expect.stringMatching(/^[\da-f]{64}$/), ids[2]]);
});
