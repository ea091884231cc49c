import type { Socket } from 'node:net';
import type { KafkaConfig } from 'kafkajs';
import { z } from 'zod';
import { BrokerRefusal, defineDestination, type RefusalReason } from '../module.ts';
import { KafkaBatches } from './kafka-batches.ts';
import { PendingSocket } from './pending-socket.ts';
import { parseServer, server, tls } from './server.ts';

const DEFAULT_PORT = 9092;
const CONNECTION_TIMEOUT_MS = 10_000;

/** By Kafka's name for the error. Any other passes by itself, as when a leader is elected or replicas lag. */
const REASONS: Record<string, RefusalReason> = {
  MESSAGE_TOO_LARGE: 'TOO_LARGE',
  RECORD_LIST_TOO_LARGE: 'TOO_LARGE',
  UNKNOWN_TOPIC_OR_PARTITION: 'NOT_FOUND',
  TOPIC_AUTHORIZATION_FAILED: 'FORBIDDEN',
  CLUSTER_AUTHORIZATION_FAILED: 'FORBIDDEN',
  SASL_AUTHENTICATION_FAILED: 'UNAUTHENTICATED',
  UNSUPPORTED_SASL_MECHANISM: 'UNAUTHENTICATED',
  INVALID_TOPIC_EXCEPTION: 'INVALID',
  INVALID_RECORD: 'INVALID',
};

/** KafkaJS wraps an error at each level that retries, and keeps only the text of a socket's. */
function explain(error: Error & { type?: string }, dialErrors: Map<string, unknown>): unknown {
  if (error.cause) return explain(error.cause as Error, dialErrors);
  const { name, type, message } = error;
  if (name === 'KafkaJSSASLAuthenticationError')
    return new BrokerRefusal('UNAUTHENTICATED', `Kafka refused the login: ${message}`);
  if (type) return new BrokerRefusal(REASONS[type] ?? 'UNAVAILABLE', `Kafka refused the message: ${message} (${type})`);
  return [...dialErrors].find(([text]) => message.includes(text))?.[1] ?? error;
}

export const kafka = defineDestination({
  name: 'kafka',
  description: 'A Kafka topic, acknowledged by all in-sync replicas.',
  options: z
    .object({
      brokers: z
        .array(server)
        .min(1)
        .max(10)
        .describe(`Bootstrap servers, each a host and port. The default port is ${DEFAULT_PORT}.`),
      topic: z
        .string()
        .regex(/^(?!\.\.?$)[\w.-]{1,249}$/, 'must be 1 to 249 letters, digits, ".", "_" or "-"')
        .describe('It must exist.'),
      tls,
      mechanism: z.enum(['plain', 'scram-sha-256', 'scram-sha-512']).default('plain').describe('The SASL mechanism.'),
      username: z.string().min(1).max(1024).optional().describe('Leave it out to connect without SASL.'),
      password: z.string().min(1).max(4096).optional().describe("That user's password."),
    })
    .refine(({ username, password }) => !username || password, {
      path: ['password'],
      error: 'is required with a username',
    })
    .refine(({ username, password }) => username || !password, {
      path: ['username'],
      error: 'is required with a password',
    }),
  secrets: ['password'],

  addresses({ brokers, tls, topic }) {
    const scheme = tls ? 'kafka+tls' : 'kafka';
    return brokers.map((broker) => `${scheme}://${parseServer(broker, tls, DEFAULT_PORT).authority}/${topic}`).sort();
  },

  async connect({ brokers, topic, tls, mechanism, username, password }, network) {
    const { Kafka, logLevel, Partitioners } = await import('./kafka-client.ts');
    const seeds = brokers.map((broker) => parseServer(broker, tls, DEFAULT_PORT));
    // KafkaJS splits an address at its first colon, which breaks IPv6, so it knows each bootstrap server by an alias.
    const aliases = new Map(seeds.map((seed, index) => [`bootstrap server ${index + 1}`, seed]));
    const dialErrors = new Map<string, unknown>();
    const fail = (error: Error): never => {
      throw explain(error, dialErrors);
    };
    const batches: KafkaBatches = new KafkaBatches(topic, Partitioners.DefaultPartitioner(), (messages) =>
      producer.send({ topic, acks: -1, messages }).catch(fail),
    );
    const producer = new Kafka({
      clientId: 'hookwright',
      brokers: [...aliases].map(([alias, { port }]) => `${alias}:${port}`),
      sasl: (username && { mechanism, username, password }) as KafkaConfig['sasl'],
      logLevel: logLevel.NOTHING,
      connectionTimeout: CONNECTION_TIMEOUT_MS,
      enforceRequestTimeout: false,
      // Enough to try each bootstrap server, and to follow a leader that has moved. The policy does the rest.
      retry: { retries: brokers.length, initialRetryTime: 20, maxRetryTime: 100 },
      // Also called for each broker that the cluster advertises.
      socketFactory({ host, port, onConnect }) {
        const socket = new PendingSocket(network.connect(aliases.get(host) ?? { host, port, isTls: tls }));
        socket.once('connect', onConnect).on('error', (error) => dialErrors.set(error.message, error));
        return socket as unknown as Socket;
      },
    }).producer({ allowAutoTopicCreation: false, createPartitioner: batches.createPartitioner });
    await producer.connect().catch(fail);
    return {
      send: ({ headers, body, orderingKey }) => batches.send({ key: orderingKey, value: body, headers }),
      close: () => producer.disconnect(),
    };
  },
});
