import type { ApiDeps } from '../../api/index.ts';
import { byId } from '../../base/collections.ts';
import type { Session } from '../../db/database.ts';
import type { Mail } from '../../entities/notice.ts';
import { OPERATOR_TENANT } from '../../entities/tenant.ts';
import type { NoticeDeps } from './deps.ts';
import { Allowance, mailboxOf } from './mail/allowance.ts';
import { SEND_WITHIN_MS, type Mailer } from './mail/mailer.ts';
import { claimMails, countMails, expireMails, insertMails, settleMail, type NewMail } from './sql/mail.ts';
import { markNotMailed, readNotices, type AddressedNotice } from './sql/notices.ts';

const DAY_MS = 24 * 3_600_000;
const GIVE_UP_AFTER_MS = 3 * DAY_MS;
const FIRST_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 15 * 60_000;
const MAILS_AT_ONCE = 5;
/** Outlasts any send, which the job's own lock does not. */
const CLAIM_MS = 3 * SEND_WITHIN_MS;

/** An address that is both the webhook's and a contact gets one mail, as the webhook's. */
function mailsOf({ id, tenantId, contacts, notifyEmails, operatorContacts }: AddressedNotice): NewMail[] {
  const listed = [...contacts, ...notifyEmails];
  const isForwarded = listed.length === 0;
  const mails = (isForwarded ? operatorContacts : listed).map((address, index) => ({
    noticeId: id,
    address,
    // Forwarded notices have a daily cap of their own, so that tenants cannot use up the one for the operator's alerts.
    mailbox: mailboxOf(address) + (isForwarded ? ' forwarded' : ''),
    tenantId: tenantId ?? OPERATOR_TENANT,
    isContact: isForwarded || index < contacts.length,
  }));
  return [...new Map(mails.map((mail) => [mail.address.toLowerCase(), mail])).values()];
}

export async function queueMails(
  { clock, limits }: ApiDeps,
  session: Session,
  notices: AddressedNotice[],
): Promise<void> {
  const mails = notices.flatMap(mailsOf);
  const mailedIds = new Set(mails.map(({ noticeId }) => noticeId));
  const unaddressed = notices.filter(({ id }) => !mailedIds.has(id));
  await markNotMailed(session, unaddressed, 'NO_RECIPIENT');
  if (mails.length === 0) return;
  const nowMs = clock.now();
  const allowance = new Allowance(limits, await countMails(session, mails, new Date(nowMs - DAY_MS)));
  const queued = mails.map((mail) => ({ ...mail, status: allowance.take(mail) ? 'WAITING' : 'CAPPED' }) as const);
  await insertMails(session, queued, new Date(nowMs));
}

/** Returns whether the mail is finished with. */
async function tryMail(
  { db, clock, log }: NoticeDeps,
  mailer: Mailer,
  mail: Mail,
  notice: AddressedNotice,
  signal?: AbortSignal,
): Promise<boolean> {
  const { status, error } = await mailer.send(mail.address, notice, signal);
  const isFinished = status !== 'WAITING';
  const delayMs = Math.min(FIRST_RETRY_MS * 2 ** (mail.attemptCount - 1), LONGEST_RETRY_MS);
  await settleMail(db, {
    ...mail,
    status,
    error,
    nextAttemptAt: isFinished ? null : new Date(clock.now() + delayMs),
    finishedAt: isFinished ? new Date(clock.now()) : null,
  });
  if (error && mail.attemptCount === 1) log.warn({ noticeId: notice.id, status, error }, 'A notice was not mailed');
  return isFinished;
}

/** Sends the mails that are due, and starts no more after `budgetMs`. Returns how many it finished with. */
export async function sendDueMails(
  deps: NoticeDeps,
  mailer: Mailer | null,
  budgetMs: number,
  signal?: AbortSignal,
): Promise<number> {
  const { db, clock } = deps;
  const endsAt = performance.now() + budgetMs;
  await expireMails(db, clock.now() - GIVE_UP_AFTER_MS, new Date(clock.now()));
  let total = 0;
  while (mailer && performance.now() < endsAt) {
    const mails = await claimMails(db, new Date(clock.now()), MAILS_AT_ONCE, CLAIM_MS);
    if (mails.length === 0) break;
    const noticeIds = mails.map(({ noticeId }) => noticeId);
    const notices = byId(await readNotices(db, noticeIds));
    const live = mails.filter(({ noticeId }) => notices.has(noticeId));
    const results = await Promise.all(
      live.map((mail) => tryMail(deps, mailer, mail, notices.get(mail.noticeId)!, signal)),
    );
    // A server that took none is probably down, and is not called again until the next run.
    if (!results.includes(true)) break;
    total += results.filter(Boolean).length;
  }
  return total;
}
