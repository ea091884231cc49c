import { Logger, makeWorkerUtils, run } from 'graphile-worker';
import { MAX_ATTEMPTS, type BaselineSettings, type Job, type Queue } from './queue.ts';
import { TUNING } from './tuning.ts';

const { localQueue, batchDelayMs, workerConnections, publishConnections } = TUNING.graphile;

/** A line for each job, which is the default, would cost it speed. */
const logger = new Logger(() => (level, message) => {
  if (level === 'error') console.error(message);
});

export async function open({ databaseUrl: connectionString, concurrency }: BaselineSettings): Promise<Queue> {
  const utils = await makeWorkerUtils({ connectionString, logger, maxPoolSize: publishConnections });
  await utils.migrate();
  const worker = {
    connectionString,
    concurrentJobs: concurrency,
    maxPoolSize: workerConnections,
    localQueue: { size: Math.max(localQueue, concurrency + 1) },
    completeJobBatchDelay: batchDelayMs,
    failJobBatchDelay: batchDelayMs,
  };
  return {
    add: (job) => utils.addJob('deliver', job, { maxAttempts: MAX_ATTEMPTS }),
    addAll: (jobs) =>
      utils.addJobs(jobs.map((payload) => ({ identifier: 'deliver', payload, maxAttempts: MAX_ATTEMPTS }))),
    work: (deliver) =>
      run({
        preset: { worker },
        logger,
        noHandleSignals: true,
        parsedCronItems: [],
        taskList: { deliver: (payload, { job }) => deliver(payload as Job, job.attempts) },
      }),
  };
}
