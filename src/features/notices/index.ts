/** Notices about webhooks and the service, and the emails and operational events that they become. */
export { raiseExpiryNotices } from './certificates.ts';
export type { NoticeDeps } from './deps.ts';
export { dispatchWaiting } from './dispatch.ts';
export { connectionTo } from './mail/connection.ts';
export { openMailer } from './mail/mailer.ts';
export { sendDueMails } from './mail/send.ts';
export { listNotices, mailsOfNotice, type ShownMail } from './notices.ts';
export { raiseOverdueNotices } from './overdue.ts';
