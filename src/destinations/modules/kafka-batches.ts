import type { ICustomPartitioner, Message, PartitionMetadata, RecordMetadata } from 'kafkajs';
import { BrokerRefusal, isBrokerRefusal } from '../module.ts';

/** Far below Kafka's default limit of 1 MB, which applies to a batch as a whole. */
const MAX_BATCH_BYTES = 64 * 1024;

type KafkaMessage = Message & { value: Buffer };

interface Receipt {
  partition: number;
  offset: string;
}

interface Waiting {
  message: KafkaMessage;
  resolve(receipt: Receipt): void;
  reject(error: unknown): void;
}

/** Whether one message of a batch may be the cause. */
function isAboutMessage(error: unknown): boolean {
  return isBrokerRefusal(error) && (error.reason === 'TOO_LARGE' || error.reason === 'INVALID');
}

/**
 * Joins the messages of one turn of the event loop into Produce requests. Each request is for one partition, which
 * takes all of it or nothing, so one answer holds for every message in it.
 */
export class KafkaBatches {
  private waiting: Waiting[] = [];
  /** As the client last knew them. Until it has sent something, each message goes alone. */
  private partitionMetadata: PartitionMetadata[] | undefined;

  constructor(
    private readonly topic: string,
    private readonly choose: ReturnType<ICustomPartitioner>,
    private readonly produce: (messages: Message[]) => Promise<RecordMetadata[]>,
  ) {}

  /** For the client, which tells the topic's partitions only to its partitioner. */
  readonly createPartitioner: ICustomPartitioner = () => (input) => {
    this.partitionMetadata = input.partitionMetadata;
    return this.choose(input);
  };

  send(message: KafkaMessage): Promise<Receipt> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ message, resolve, reject }) === 1) setImmediate(() => this.flush());
    });
  }

  private flush(): void {
    const { topic, partitionMetadata } = this;
    const all = this.waiting.splice(0);
    if (!partitionMetadata) return this.sendEachAlone(all);
    const partitionOf = (message: Message): number => this.choose({ topic, partitionMetadata, message });
    const open = new Map<number, { batch: Waiting[]; bytes: number }>();
    let ofKeyless: number | undefined;
    for (const waiting of all) {
      const { message } = waiting;
      const partition = message.key == null ? (ofKeyless ??= partitionOf(message)) : partitionOf(message);
      message.partition = partition;
      let current = open.get(partition);
      if (!current || current.bytes + message.value.length > MAX_BATCH_BYTES) {
        if (current) void this.sendBatch(current.batch);
        open.set(partition, (current = { batch: [], bytes: 0 }));
      }
      current.batch.push(waiting);
      current.bytes += message.value.length;
    }
    for (const { batch } of open.values()) void this.sendBatch(batch);
  }

  private sendEachAlone(batch: Waiting[]): void {
    for (const waiting of batch) void this.sendBatch([waiting]);
  }

  private async sendBatch(batch: Waiting[]): Promise<void> {
    try {
      const [record] = await this.produce(batch.map(({ message }) => message));
      if (!record) throw new BrokerRefusal('UNAVAILABLE', 'Kafka has no leader for the partition');
      const first = BigInt(record.baseOffset!);
      batch.forEach(({ resolve }, index) =>
        resolve({ partition: record.partition, offset: String(first + BigInt(index)) }),
      );
    } catch (error) {
      if (batch.length > 1 && isAboutMessage(error)) return this.sendEachAlone(batch);
      // The partitions may have changed, as when the topic was made anew with fewer.
      this.partitionMetadata = undefined;
      for (const { reject } of batch) reject(error);
    }
  }
}
