import { raiseNotices } from '../../queue/index.ts';
import type { NoticeDeps } from './deps.ts';
import { takeDueExpiries, type DueExpiries } from './sql/certificates.ts';

const WARNING_MS = 14 * 86_400_000;
const WEBHOOKS_AT_ONCE = 1000;

function messageOf({ clientExpiry, caExpiry }: DueExpiries): string {
  const sentences = [
    clientExpiry && `The client certificate expires on ${clientExpiry.toUTCString()}.`,
    caExpiry && `The trusted authority's certificate expires on ${caExpiry.toUTCString()}.`,
    "Requests will fail from then on. Put a renewed one in the webhook's TLS settings.",
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Raises one notice for each certificate that has come within two weeks of its expiry. Returns how many. */
export function raiseExpiryNotices(deps: NoticeDeps): Promise<number> {
  return deps.db.transaction(async (session) => {
    const due = await takeDueExpiries(session, new Date(deps.clock.now() + WARNING_MS), WEBHOOKS_AT_ONCE);
    const notices = due
      .filter(({ isDeleted }) => !isDeleted)
      .map((expiries) => {
        const { tenantId, webhookId } = expiries;
        const kind = 'CERTIFICATE_EXPIRING' as const;
        return { kind, tenantId, webhookId, message: messageOf(expiries), isQuiet: false };
      });
    await raiseNotices(deps, session, notices);
    return notices.length;
  });
}
