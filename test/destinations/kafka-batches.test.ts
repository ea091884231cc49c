import { createRequire } from 'node:module';
import { expect, test } from '@jest/globals';
import type { Message, PartitionMetadata, RecordMetadata } from 'kafkajs';
import { BrokerRefusal } from '../../src/destinations/module.ts';
import { KafkaBatches } from '../../src/destinations/modules/kafka-batches.ts';
import { Partitioners } from '../../src/destinations/modules/kafka-client.ts';

const partitionMetadata = [0, 1, 2].map((partitionId) => ({ partitionId, leader: 1 }) as PartitionMetadata);

/** A topic of three partitions that has had one message. `refuse` may throw, or return true for "no leader". */
async function openTopic(refuse: (messages: Message[]) => boolean | void = () => {}) {
  const logs: string[][] = [[], [], []];
  const requests: Message[][] = [];
  const batches: KafkaBatches = new KafkaBatches('topic', Partitioners.DefaultPartitioner(), async (messages) => {
    const chosen = messages.map((message) =>
      batches.createPartitioner()({ topic: 'topic', partitionMetadata, message }),
    );
    const partition = chosen[0]!;
    expect(new Set(chosen).size).toBe(1);
    requests.push(messages);
    if (refuse(messages)) return [];
    const baseOffset = String(logs[partition]!.push(...messages.map(({ value }) => String(value))) - messages.length);
    return [{ partition, baseOffset } as RecordMetadata];
  });
  const send = (text: string, key?: string) => batches.send({ value: Buffer.from(text), key });
  await send('first');
  requests.length = 0;
  return { logs, requests, send };
}

test("messages share a request for each partition, and get their own offsets in their key's partition", async () => {
  const { logs, requests, send } = await openTopic();
  const keys = Array.from({ length: 40 }, (_, n) => (n % 2 ? `key-${n}` : undefined));
  const receipts = await Promise.all(keys.map((key, n) => send(`text-${n}`, key)));
  expect(requests).toHaveLength(3);
  receipts.forEach(({ partition, offset }, n) => expect(logs[partition]![Number(offset)]).toBe(`text-${n}`));
  const message = { key: 'key-1', value: '' };
  expect(receipts[1]!.partition).toBe(Partitioners.DefaultPartitioner()({ topic: '', partitionMetadata, message }));
});

test('large messages do not share a request', async () => {
  const { requests, send } = await openTopic();
  await Promise.all([40_000, 40_000, 10].map((bytes) => send('x'.repeat(bytes))));
  expect(requests.map(({ length }) => length)).toEqual([1, 2]);
});

test('a message that is refused fails alone, and those beside it are stored once', async () => {
  const { logs, send } = await openTopic((messages) => {
    if (messages.some(({ value }) => String(value) === 'bad')) throw new BrokerRefusal('TOO_LARGE', 'Too large');
  });
  const results = await Promise.allSettled(['a', 'bad', 'b'].map((text) => send(text)));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(logs.flat().sort()).toEqual(['a', 'b', 'first']);
});

test('no message counts as acknowledged if its partition has no leader', async () => {
  const { send } = await openTopic(({ length }) => length > 1);
  const failure = { status: 'rejected', reason: { reason: 'UNAVAILABLE' } };
  expect(await Promise.allSettled([send('a'), send('b')])).toMatchObject([failure, failure]);
});

test("the client's connections run a timer only while a request is queued", async () => {
  const RequestQueue = createRequire(import.meta.url)('kafkajs/src/network/requestQueue');
  const queue = new RequestQueue({ logger: { debug() {} }, requestTimeout: 1000 });
  queue.maybeThrottle(20);
  await new Promise((sendRequest) => queue.push({ entry: { correlationId: 1 }, expectResponse: true, sendRequest }));
  const timer = queue.throttleCheckTimeoutId;
  queue.destroy();
  expect(timer).toBeNull();
});
