import { inParallel } from '../harness/load.ts';
import type { BaselineSettings, Job, Queue } from './queue.ts';

/** The ceiling: no storage and no retries. It sends what was added before it was told to work. */
export async function open({ concurrency }: BaselineSettings): Promise<Queue> {
  const backlog: Job[] = [];
  return {
    add: async (job) => backlog.push(job),
    addAll: async (jobs) => backlog.push(...jobs),
    work: async (deliver) => void inParallel(backlog.length, concurrency, (index) => deliver(backlog[index]!, 1)),
  };
}
