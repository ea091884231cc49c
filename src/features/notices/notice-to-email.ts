import type { ApiDeps } from '../../api/index.ts';
import type { Session } from '../../db/database.ts';
import { OPERATOR_TENANT } from '../../entities/tenant.ts';
import { Allowance, mailboxOf } from './mail/allowance.ts';
import { countMails, insertMails, type NewMail } from './sql/mail.ts';
import { markNotMailed, type AddressedNotice } from './sql/notices.ts';

const DAY_MS = 24 * 3_600_000;

/**
 * A notice goes to the webhook's addresses and its tenant's contacts, or else is forwarded to the operator's contacts.
 * An address that is both the webhook's and a contact gets one mail, as the webhook's.
 */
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

/**
 * Where a notice becomes an email: queues one for each recipient, within the daily caps. Later mail/send.ts sends it,
 * in the words of mail/email.ts.
 */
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
