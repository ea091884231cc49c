import { idBoundary } from '../../../base/ids.ts';
import type { Session } from '../../../db/database.ts';
import { Rowset } from '../../../db/rowset.ts';
import type { Mail } from '../../../entities/notice.ts';

const MAIL = `notice_id as "noticeId", address, is_contact as "isContact", status, attempt_count as "attemptCount", error,
  next_attempt_at as "nextAttemptAt", finished_at as "finishedAt"`;

export interface NewMail extends Pick<Mail, 'noticeId' | 'address' | 'isContact'> {
  mailbox: string;
  tenantId: string;
}

/**
 * For these mails' mailboxes and tenants, counts those that wait or have finished since `since`.
 * Makes other processes wait until the transaction ends, so that two cannot both use the last of an allowance.
 */
export async function countMails(
  session: Session,
  mails: NewMail[],
  since: Date,
): Promise<{ mailbox: string; tenantId: string; count: number }[]> {
  await session.query(`select pg_advisory_xact_lock(hashtext('hookwright.mail'))`);
  const countBy = (column: string, values: string): string => `
    select mailbox, tenant_id as "tenantId", count(*) from mail
    where ${column} = any(${values}) and status <> 'CAPPED' and coalesce(finished_at, 'infinity') > $3 group by 1, 2`;
  return session.query(`${countBy('mailbox', '$1')} union ${countBy('tenant_id', '$2')}`, [
    mails.map(({ mailbox }) => mailbox),
    mails.map(({ tenantId }) => tenantId),
    since,
  ]);
}

type Queued = NewMail & Pick<Mail, 'status'>;

const queued = new Rowset<Queued>({
  noticeId: 'text',
  address: 'text',
  mailbox: 'text',
  tenantId: 'text',
  isContact: 'boolean',
  status: 'text',
});

export async function insertMails(session: Session, mails: Queued[], now: Date): Promise<void> {
  const at = `$${queued.next}::timestamptz`;
  await session.query(
    `insert into mail (${queued.names}, next_attempt_at, finished_at)
     select *, case when status = 'WAITING' then ${at} end, case when status <> 'WAITING' then ${at} end
     from ${queued.as('m')}`,
    [...queued.values(mails), now],
  );
}

const DUE = `status = 'WAITING' and next_attempt_at <= $1 and (claimed_until > now()) is not true`;

/**
 * Takes mails that are due, so that no other process sends them for `forMs` of real time. It takes one of each tenant
 * in rotation, starting with the tenant that has the fewest.
 */
export function claimMails(session: Session, now: Date, limit: number, forMs: number): Promise<Mail[]> {
  return session.query(
    `update mail set claimed_until = now() + $3 * interval '1 millisecond', attempt_count = attempt_count + 1
     where ctid = any(array(
       select ctid from mail where ${DUE} and ctid = any(array(
         select ctid from mail where ${DUE}
         order by row_number() over (partition by tenant_id order by next_attempt_at),
           count(*) over (partition by tenant_id), next_attempt_at
         limit $2))
       for update skip locked))
     returning ${MAIL}`,
    [now, limit, forMs],
  );
}

/** Records how a try went, and gives up the claim. */
export async function recordMailResult(session: Session, mail: Mail): Promise<void> {
  await session.query(
    `update mail set status = $3, error = $4, next_attempt_at = $5, finished_at = $6, claimed_until = null
     where notice_id = $1 and address = $2`,
    [mail.noticeId, mail.address, mail.status, mail.error, mail.nextAttemptAt, mail.finishedAt],
  );
}

/** Gives up the waiting mails of notices from before `beforeMs`. */
export async function expireMails(session: Session, beforeMs: number, now: Date): Promise<void> {
  await session.query(
    `update mail set status = 'EXPIRED', next_attempt_at = null, finished_at = $2
     where status = 'WAITING' and notice_id < $1`,
    [idBoundary('ntc', beforeMs), now],
  );
}

export function findMails(session: Session, noticeIds: readonly string[]): Promise<Mail[]> {
  return session.query(`select ${MAIL} from mail where notice_id = any($1) order by address`, [noticeIds]);
}
