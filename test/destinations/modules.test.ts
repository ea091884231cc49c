import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { DestinationRegistry, Producers } from '../../src/destinations/index.ts';
import type { Network } from '../../src/destinations/module.ts';
import { BrokerRefusal, defineDestination, z, type BrokerMessage } from '../../src/index.ts';
import { AddressRules, LOOPBACK_NETWORKS, Transport } from '../../src/transport/index.ts';
import { useService } from '../support/service.ts';
import { until } from '../support/until.ts';
import { destination } from './conformance.ts';

const sent: { token: string; message: BrokerMessage }[] = [];
const memory = defineDestination({
  name: 'memory',
  options: z.object({ host: z.string(), box: z.string().default('in'), token: z.string() }),
  secrets: ['token'],
  addresses: ({ host, box }) => [`memory://${host}/${box}`],
  connect: ({ box, token }) => ({
    async send(message) {
      if (box === 'locked') throw new BrokerRefusal('FORBIDDEN', `${token} may not\0`);
      if (box === 'small') throw new BrokerRefusal('TOO_LARGE', 'It takes one byte');
      sent.push({ token, message });
      return { position: 7 };
    },
  }),
});

const service = useService({ destinations: [memory], tenantDestinations: ['memory'] });
const TOKEN = 'a-very-secret-token';
const to = (options: object = {}) => destination('memory', { host: 'one.test', token: TOKEN, ...options });
const sendTest = (webhookId: string) =>
  service.api.mutate('sendTest', { webhookId }, 'responseStatus responseBody errorCode error');
const SHOWN = 'url destination { use options }';
const KAFKA = { brokers: ['b.test:9093', 'A.test'], topic: 'orders', username: 'u', password: TOKEN };
const RABBITMQ = { server: 'mq.test', routingKey: 'orders', username: 'u', password: TOKEN };
const SQS = {
  queueUrl: 'https://sqs.eu-west-1.amazonaws.com/123456789012/orders',
  accessKeyId: 'id',
  secretAccessKey: TOKEN,
};

describe('saving a destination', () => {
  test.each([
    ['sqs', SQS, 'sqs://sqs.eu-west-1.amazonaws.com/123456789012/orders'],
    ['rabbitmq', RABBITMQ, 'amqps://mq.test:5671/%2F/amq.default/orders'],
    ['kafka', KAFKA, 'kafka+tls://a.test:9092/orders'],
  ])('%s is described in url, and its secret is neither shown nor stored in the clear', async (use, options, url) => {
    const { id } = await service.api.createWebhook(destination(use, options));
    const shown = await service.api.webhook(id, SHOWN);
    expect(shown.url).toBe(url);
    expect(JSON.parse(shown.destination.options)).toEqual(JSON.parse(JSON.stringify(options).replace(TOKEN, '****')));
    const [{ row }] = (await service.deps.db.query<{ row: string }>(
      'select w::text as row from webhook w where id = $1',
      [id],
    )) as [{ row: string }];
    expect(row).not.toContain(TOKEN);
    expect(await service.api.updateWebhook(id, shown, SHOWN)).toEqual(shown);
  });

  test.each([
    [{}, 'url: is required'],
    [{ ...to(), url: 'https://a.test' }, 'takes the place of url'],
    [{ ...to(), headers: [{ name: 'a', value: 'b' }] }, 'headers: are sent only to a URL'],
    [destination('kafak', {}), 'did you mean "kafka"'],
    [{ destination: { use: 'sqs', options: '{' } }, 'destination.options: is not JSON'],
    [to({ box: '\0' }), 'has a NUL'],
    [to({ token: '****' }), 'destination.options.token: is ****, and none is stored'],
    [destination('kafka', { ...KAFKA, topik: 'a' }), 'did you mean "topic"'],
    [destination('kafka', { ...KAFKA, brokers: ['kafka://a.test'] }), 'brokers[0]: must be a host'],
    [destination('kafka', { ...KAFKA, password: undefined }), 'password: is required with a username'],
    [destination('rabbitmq', { ...RABBITMQ, server: '[::1]' }), 'is a loopback address'],
    [destination('rabbitmq', { ...RABBITMQ, routingKey: undefined }), 'routingKey: is required without an exchange'],
    [destination('sqs', { ...SQS, secretAccessKey: undefined }), 'secretAccessKey: is required'],
    [destination('sqs', { ...SQS, queueUrl: 'orders' }), 'queueUrl: must be like'],
    [destination('sqs', { ...SQS, queueUrl: 'https://q.test/1/orders' }), 'region: is required'],
  ])('refuses %j', async (input, message) => {
    await expect(service.api.createWebhook(input)).rejects.toThrow(message);
  });

  test('a mask keeps the secret on the same server, and it is asked for again on any other', async () => {
    const { id } = await service.api.createWebhook(to());
    await service.api.updateWebhook(id, to({ box: 'other', token: '****' }));
    await sendTest(id);
    expect(sent.at(-1)!.token).toBe(TOKEN);
    await expect(service.api.updateWebhook(id, to({ host: 'two.test', token: '****' }))).rejects.toThrow(
      'Give it again',
    );

    const kafka = await service.api.createWebhook(destination('kafka', KAFKA));
    for (const change of [{ brokers: [...KAFKA.brokers, 'z.test'] }, { tls: false }]) {
      const input = destination('kafka', { ...KAFKA, ...change, password: '****' });
      await expect(service.api.updateWebhook(kafka.id, input)).rejects.toThrow('Give it again');
    }
  });

  test('a webhook moves between a URL and a destination, and keeps its secrets through a rotation', async () => {
    const hook = await service.hook();
    await service.api.updateWebhook(hook.id, to());
    await service.api.mutate('rotateSecret', { webhookId: hook.id }, 'secret');
    expect(await sendTest(hook.id)).toMatchObject({ responseStatus: 200, responseBody: '{"position":7}' });
    await expect(service.api.updateWebhook(hook.id, { destination: null })).rejects.toThrow('url: is required');
    expect(await service.api.updateWebhook(hook.id, { url: hook.url }, SHOWN)).toEqual({
      url: hook.url,
      destination: null,
    });
    await sendTest(hook.id);
    expect(hook.requests).toHaveLength(1);
  });

  test('a tenant sees and chooses only the kinds that the config lists, and a reader sees no options', async () => {
    const tenant = await service.api.withKey({ scopes: ['WEBHOOKS_READ', 'WEBHOOKS_WRITE'], tenantId: 'acme' });
    const modules = await tenant.call('{ destinationModules { name optionsSchema } }');
    expect(modules).toMatchObject([{ name: 'memory' }]);
    expect(JSON.parse(modules[0].optionsSchema).properties).toMatchObject({
      token: { type: 'string', writeOnly: true },
    });
    await expect(tenant.createWebhook({ ...destination('sqs', SQS), tenantId: null })).rejects.toThrow(
      'may not choose "sqs"',
    );
    const { id } = await tenant.createWebhook({ ...to(), tenantId: null });
    const reader = await service.api.withKey({ scopes: ['WEBHOOKS_READ'] });
    expect((await reader.webhook(id, SHOWN)).destination).toEqual({ use: 'memory', options: null });

    await service.api.mutate('disable', { webhookId: id });
    await expect(tenant.createWebhook({ ...to(), tenantId: null })).rejects.toThrow('which has this address');
  });

  test('a tenant may edit a kind that the operator gave it, but not choose its server', async () => {
    const tenant = await service.api.withKey({ scopes: ['WEBHOOKS_READ', 'WEBHOOKS_WRITE'], tenantId: 'given' });
    const kafka = (topic: string, ...brokers: string[]) => destination('kafka', { brokers, topic });
    const { id } = await service.api.createWebhook({ ...kafka('one', '127.0.0.1:9092'), tenantId: 'given' });
    expect((await tenant.updateWebhook(id, kafka('two', '127.0.0.1:9092'), 'url')).url).toMatch(/\/two$/);
    await expect(tenant.updateWebhook(id, kafka('two', '127.0.0.1:9092', '127.0.0.1:9093'))).rejects.toThrow(
      'may not choose "kafka" or its servers',
    );
  });

  test('a config that is wrong says where', () => {
    expect(() => new DestinationRegistry({ tenantDestinations: ['sqz'] })).toThrow('did you mean "sqs"');
    expect(() => new DestinationRegistry({ destinations: [{ ...memory, name: 'sqs' }] })).toThrow(
      'destinations[0]: there is already',
    );
    expect(() => new DestinationRegistry({ destinations: [{ ...memory, secrets: ['tokn'] }] })).toThrow(
      'did you mean "token"',
    );
  });
});

describe('outcomes', () => {
  test('a refusal is storable, and does not repeat a secret', async () => {
    const { id } = await service.api.createWebhook(to({ box: 'locked' }));
    expect(await sendTest(id)).toMatchObject({ responseStatus: 403, errorCode: 'BROKER', error: '**** may not\ufffd' });
  });

  test('a message that is too large is not retried', async () => {
    const { id, tenantId } = await service.api.createWebhook(to({ box: 'small' }));
    await service.api.publish(tenantId);
    const { attempts } = await until(
      async () => (await service.api.deliveries({ webhookId: id, status: ['FAILED'] }))[0],
    );
    expect(attempts).toMatchObject([
      { errorCode: 'TOO_LARGE', decision: { reason: expect.stringContaining('oversized message') } },
    ]);
  });
});

test('a producer is shared by the sends of its webhook, and its sockets are closed when it is idle or has timed out', async () => {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => sockets.add(socket.resume().on('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const transport = new Transport();
  const producers = new Producers(transport, 20);
  let connects = 0;
  const source = {
    key: 'one',
    rules: new AddressRules(LOOPBACK_NETWORKS),
    async connect(network: Network) {
      await network.connect({ host: '127.0.0.1', port: (server.address() as AddressInfo).port, isTls: false });
      await until(() => sockets.size > 0);
      connects++;
      return {
        send: ({ orderingKey }: BrokerMessage) => (orderingKey ? new Promise<void>(() => {}) : Promise.resolve()),
      };
    },
  };
  const send = (orderingKey: string | null, timeoutMs = 20_000) =>
    producers.send(source, { headers: {}, body: Buffer.alloc(0), orderingKey }, timeoutMs);
  try {
    await Promise.all([send(null), send(null)]);
    expect(connects).toBe(1);
    await until(() => sockets.size === 0);
    await send(null);
    expect(connects).toBe(2);
    await expect(send('hang', 10)).rejects.toThrow('did not acknowledge the message within 10 ms');
    await until(() => sockets.size === 0);
  } finally {
    await producers.close();
    await transport.close();
    server.close();
  }
});
