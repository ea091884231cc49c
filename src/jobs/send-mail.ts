import type { Job } from './job.ts';

export function sendMail(): Job {
  return { name: 'send-mail', everyMs: 60_000, runOnce: async () => 0 };
}
