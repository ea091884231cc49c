import {
  dispatchWaiting,
  openMailer,
  raiseExpiryNotices,
  raiseOverdueNotices,
  sendDueMails,
  type NoticeDeps,
} from '../features/notices/index.ts';
import { RUN_BUDGET_MS, type Job, type JobSettings } from './job.ts';

/** Publishes operational events and queues emails. It never talks to the mail server. */
export function dispatchNotices(deps: NoticeDeps, { smtpUrl }: JobSettings): Job {
  return {
    name: 'dispatch-notices',
    everyMs: 1000,
    runOnce: () => dispatchWaiting(deps, Boolean(smtpUrl), RUN_BUDGET_MS),
  };
}

/** Raises the "failing" notices that fall due by time. It goes by today's policies, so a change applies at once. */
export function checkIncidents(deps: NoticeDeps): Job {
  return { name: 'check-incidents', everyMs: 3000, runOnce: () => raiseOverdueNotices(deps) };
}

export function checkCertificates(deps: NoticeDeps): Job {
  return { name: 'check-certificates', everyMs: 60_000, runOnce: () => raiseExpiryNotices(deps) };
}

/** Sends the queued emails. A mail server that hangs can make a run outlast its lock, so each mail has a claim of its own. */
export function sendMail(deps: NoticeDeps, settings: JobSettings): Job {
  const mailer = openMailer(settings);
  return { name: 'send-mail', everyMs: 1000, runOnce: (signal) => sendDueMails(deps, mailer, RUN_BUDGET_MS, signal) };
}
