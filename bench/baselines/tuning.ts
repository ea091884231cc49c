/** The settings of the baselines that are worth trying again on other hardware. */
export const TUNING = {
  concurrency: 128,
  /** Enough for many commits to share each fsync. */
  logConnections: 32,
  graphile: {
    localQueue: 500,
    batchDelayMs: 50,
    workerConnections: 10,
    /** A pool of their own, so that publishers cannot keep the workers waiting. */
    publishConnections: 16,
  },
  bullmq: {
    /** They divide the concurrency, and each has its own connections. */
    workers: 1,
    enableAutoPipelining: false,
  },
};
