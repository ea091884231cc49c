import { byId } from '../../../base/collections.ts';
import { parseDuration } from '../../../base/duration.ts';
import type { Mail } from '../../../entities/notice.ts';
import type { NoticeDeps } from '../deps.ts';
import { claimMails, expireMails, recordMailResult } from '../sql/mail.ts';
import { readNotices, type AddressedNotice } from '../sql/notices.ts';
import { SEND_WITHIN_MS, type Mailer } from './mailer.ts';

const GIVE_UP_AFTER_MS = parseDuration('3d');
const FIRST_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 15 * 60_000;
const MAILS_AT_ONCE = 5;
/** How long a mail is reserved for this process. It is longer than any send, which the job's own lock may not be. */
const CLAIM_MS = 3 * SEND_WITHIN_MS;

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
  await recordMailResult(db, {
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
