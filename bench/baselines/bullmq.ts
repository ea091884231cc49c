import { Queue as BullQueue, Worker } from 'bullmq';
import { times } from '../harness/load.ts';
import { MAX_ATTEMPTS, type BaselineSettings, type Job, type Queue } from './queue.ts';
import { TUNING } from './tuning.ts';

const NAME = 'deliveries';
const { workers, enableAutoPipelining } = TUNING.bullmq;

export async function open({ redisSocket, concurrency }: BaselineSettings): Promise<Queue> {
  const connection = { path: redisSocket, maxRetriesPerRequest: null, enableAutoPipelining };
  const queue = new BullQueue<Job>(NAME, {
    connection,
    defaultJobOptions: {
      attempts: MAX_ATTEMPTS,
      backoff: { type: 'exponential', delay: 5000 },
      removeOnComplete: true,
    },
  });
  await queue.waitUntilReady();
  return {
    add: (job) => queue.add('deliver', job),
    addAll: (jobs) => queue.addBulk(jobs.map((data) => ({ name: 'deliver', data }))),
    work: (deliver) =>
      Promise.all(
        times(workers, () => {
          const options = { connection, concurrency: concurrency / workers };
          return new Worker<Job>(NAME, (job) => deliver(job.data, job.attemptsMade + 1), options).waitUntilReady();
        }),
      ),
  };
}
