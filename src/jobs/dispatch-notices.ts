import { dispatchWaiting } from '../delivery/announcing/dispatch.ts';
import type { Core } from '../delivery/index.ts';
import type { Job, JobSettings } from './job.ts';

/** Publishes operational events and queues emails. It never talks to the mail server. */
export function dispatchNotices(core: Core, { smtpUrl }: JobSettings): Job {
  return { name: 'dispatch-notices', everyMs: 1000, runOnce: () => dispatchWaiting(core, Boolean(smtpUrl), 2000) };
}
