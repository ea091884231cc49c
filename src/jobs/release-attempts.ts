import { releaseScheduled, type Core } from '../delivery/index.ts';
import type { Job } from './job.ts';

/** Starts every scheduled attempt, by handing it to whichever process sends to its webhook. It never waits for HTTP. */
export function releaseAttempts(core: Core): Job {
  return { name: 'release-attempts', everyMs: 250, runOnce: () => releaseScheduled(core, 2000) };
}
