import { addAbortListener } from 'node:events';
import { createTransport } from 'nodemailer';
import { messageOf } from '../../../base/errors.ts';
import type { Mail } from '../../../entities/notice.ts';
import { connectionTo } from './connection.ts';
import { writeEmail, type EmailFacts, type EmailSettings } from './email.ts';
import { isRefusedForGood } from './refusal.ts';

/** For the whole exchange. nodemailer's own timeouts start again with every byte. */
export const SEND_WITHIN_MS = 20_000;

const MAX_ERROR_CHARS = 500;

export interface MailSettings extends EmailSettings {
  smtpUrl?: string;
  mailFrom?: string;
}

export interface Mailer {
  /** Never rejects. A mail that is worth trying again is still WAITING, as is one that `signal` cuts short. */
  send(address: string, facts: EmailFacts, signal?: AbortSignal): Promise<Pick<Mail, 'status' | 'error'>>;
}

function explain(error: unknown): string {
  const lacksTls = (error as { command?: string }).command === 'STARTTLS';
  const cure = 'A login is sent only over TLS: use smtps://, or a port that offers STARTTLS. ';
  return (lacksTls ? cure : '') + messageOf(error);
}

/** Null when no mail server is set. It keeps no connection open between mails. */
export function openMailer(settings: MailSettings, withinMs = SEND_WITHIN_MS): Mailer | null {
  const { smtpUrl, mailFrom } = settings;
  if (!smtpUrl) return null;
  const transport = createTransport(connectionTo(smtpUrl));
  return {
    async send(address, facts, signal) {
      // Under Node 20, AbortSignal.any can lose a timeout to the garbage collector.
      const cut = new AbortController();
      const deadline = setTimeout(() => cut.abort('Timeout: the mail server took too long.'), withinMs);
      const listening = signal && addAbortListener(signal, () => cut.abort('The service was stopping.'));
      try {
        await transport.sendMail({
          ...writeEmail(facts, address, settings),
          from: mailFrom,
          to: { name: '', address },
          headers: { 'Auto-Submitted': 'auto-generated' },
          signal: cut.signal,
        });
        return { status: 'SENT', error: null };
      } catch (error) {
        const text = explain(cut.signal.reason ?? error)
          .slice(0, MAX_ERROR_CHARS)
          .replaceAll('\0', '')
          .toWellFormed();
        return { status: isRefusedForGood(error) ? 'REFUSED' : 'WAITING', error: text };
      } finally {
        clearTimeout(deadline);
        listening?.[Symbol.dispose]();
      }
    },
  };
}
