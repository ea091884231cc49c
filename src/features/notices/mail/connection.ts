import { parseConnectionUrl } from 'nodemailer/lib/shared';
import { isLoopback } from '../../../base/hosts.ts';

/** nodemailer's options for a mail server. A password leaves this machine only over TLS, whatever the query says. */
export function connectionTo(smtpUrl: string): { url: string; requireTLS?: true } {
  const { auth, host, service } = parseConnectionUrl(smtpUrl);
  // A well-known `service` replaces the host.
  const isLocal = !service && isLoopback(host ?? '');
  return auth && !isLocal ? { url: smtpUrl, requireTLS: true } : { url: smtpUrl };
}
