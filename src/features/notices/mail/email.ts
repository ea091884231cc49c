import escapeHtml from 'escape-html';
import { timeOfId } from '../../../base/ids.ts';
import type { Notice, NoticeKind } from '../../../entities/notice.ts';

export interface EmailFacts extends Pick<Notice, 'id' | 'kind' | 'message' | 'tenantId' | 'webhookId'> {
  url: string | null;
  description: string | null;
  tenantName: string | null;
}

const SUBJECTS: Record<NoticeKind, string> = {
  FAILING: 'Webhook failing',
  DISABLED: 'Webhook disabled',
  RECOVERED: 'Webhook recovered',
  HALTED: 'Webhook deliveries halted',
  FILTER_UNDECIDED: 'Webhook filter cannot decide',
  TRANSFORM_FAILED: 'Webhook transform fails',
  CERTIFICATE_EXPIRING: 'Webhook certificate expires soon',
  SERVICE_FAULT: 'Requests cannot be sent',
  MODULE_FAULT: 'A policy module failed',
  OUTBOX_REFUSED: 'An outbox event was refused',
  RETENTION_UNCONFIRMED: 'A shorter retention needs confirming',
};

const FOOTER = 'You get this email because your address is listed for notices about these webhooks.';

/** A user's text cannot start a line of its own, where it could pass for ours. */
function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** Any other part of a URL may be a credential, and mail gets forwarded. Punctuation after a URL stays. */
function withOriginsOnly(text: string): string {
  return text.replace(/(?<=[a-z]):\/\/(?:[^\s/?#]*@)?([^\s/?#]*)\S*?(?=[.,;:!?)\]"'>]{0,4}(?:\s|$))/gi, '://$1');
}

export function writeEmail(facts: EmailFacts, publicUrl?: string): { subject: string; text: string; html: string } {
  const url = facts.url === null ? null : new URL(facts.url);
  const subject = url ? `${SUBJECTS[facts.kind]}: ${url.host}` : SUBJECTS[facts.kind];
  const message = oneLine(withOriginsOnly(facts.message));
  const link = publicUrl && facts.webhookId && `${publicUrl}/webhooks/${facts.webhookId}`;
  const rows = Object.entries({
    // Not `origin`, which is "null" for the schemes of brokers.
    URL: url && `${url.protocol}//${url.host}`,
    Description: facts.description,
    Webhook: facts.webhookId,
    Tenant: facts.tenantId && (facts.tenantName ?? facts.tenantId),
    Time: timeOfId(facts.id).toISOString(),
  }).flatMap(([label, value]) => (value ? { label, value: oneLine(withOriginsOnly(value)) } : []));

  const text = [
    message,
    rows.map(({ label, value }) => `${label}: ${value}`).join('\n'),
    link && `Open the webhook: ${link}`,
    FOOTER,
  ];
  const html = [
    '<!doctype html><html lang="en"><body style="font-family:system-ui,sans-serif;line-height:1.5">',
    `<h2>${escapeHtml(subject)}</h2><p>${escapeHtml(message)}</p><table cellpadding="4">`,
    ...rows.map(({ label, value }) => `<tr><th align="left">${label}</th><td>${escapeHtml(value)}</td></tr>`),
    '</table>',
    link && `<p><a href="${escapeHtml(link)}">Open the webhook</a></p>`,
    `<p style="color:#666;font-size:small">${FOOTER}</p></body></html>`,
  ];
  return { subject, text: text.filter(Boolean).join('\n\n'), html: html.filter(Boolean).join('\n') };
}
