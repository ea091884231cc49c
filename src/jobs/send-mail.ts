import { openMailer, sendDueMails } from '../delivery/announcing/mailing.ts';
import type { Core } from '../delivery/index.ts';
import type { Job, JobSettings } from './job.ts';

/** Sends the queued emails. A mail server that hangs can make a run outlast its lock, so each mail has a claim of its own. */
export function sendMail(core: Core, settings: JobSettings): Job {
  const mailer = openMailer(settings);
  return { name: 'send-mail', everyMs: 1000, runOnce: (signal) => sendDueMails(core, mailer, 2000, signal) };
}
