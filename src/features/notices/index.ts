export type { NoticeDeps } from './deps.ts';
export { dispatchWaiting } from './dispatch.ts';
export { connectionTo } from './mail/connection.ts';
export { openMailer } from './mail/mailer.ts';
export { sendDueMails } from './mailing.ts';
export { listNotices, mailsOfNotice, type ShownMail } from './notices.ts';
export { raiseOverdueNotices } from './overdue.ts';
