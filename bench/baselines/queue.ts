export interface BaselineSettings {
  queue: 'graphile' | 'bullmq' | 'memory';
  log: 'each' | 'grouped' | 'none';
  concurrency: number;
  databaseUrl: string;
  redisSocket?: string;
}

/** One delivery. It carries its body, so that sending reads nothing else. */
export interface Job {
  webhookId: number;
  eventId: string;
  body: string;
}

/** Rejects if the attempt failed, so that the queue retries it. */
export type Deliver = (job: Job, attemptNumber: number) => Promise<void>;

export interface Queue {
  add(job: Job): Promise<unknown>;
  addAll(jobs: Job[]): Promise<unknown>;
  /** Resolves once the workers are running. */
  work(deliver: Deliver): Promise<unknown>;
}

export const MAX_ATTEMPTS = 10;
