import escapeHtml from 'escape-html';
import { timeOfId } from '../../../base/ids.ts';
import { appUrl, type Brand, type PortalSettings } from '../../../base/portal.ts';
import type { Notice, NoticeKind } from '../../../entities/notice.ts';
import { OPERATOR_TENANT } from '../../../entities/tenant.ts';
import { brandOf } from '../../portal/index.ts';

export interface EmailFacts extends Pick<Notice, 'id' | 'kind' | 'message' | 'tenantId' | 'webhookId'> {
  url: string | null;
  description: string | null;
  tenantName: string | null;
  operatorContacts?: string[];
}

export interface EmailSettings {
  publicUrl?: string;
  portal?: PortalSettings;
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

/** Only the operator can sign in to the dashboard. Anyone else is sent to the company's own app, or nowhere. */
function linkFor(facts: EmailFacts, address: string, { publicUrl, portal }: EmailSettings): string | undefined {
  if (!facts.webhookId) return undefined;
  const route = `/webhooks/${facts.webhookId}`;
  const isOperator =
    facts.tenantId === OPERATOR_TENANT ||
    facts.operatorContacts?.some((contact) => contact.toLowerCase() === address.toLowerCase());
  if (isOperator) return publicUrl && publicUrl + route;
  return portal?.linkUrl && appUrl(portal.linkUrl, route, facts.tenantId);
}

function header({ name, logo, palette }: Partial<Brand>): string {
  // Most mail programs refuse an image that is given as data.
  const image =
    logo && !logo.startsWith('data:') ? `<img src="${escapeHtml(logo)}" alt="" height="28" align="middle"> ` : '';
  const rule = palette ? ` style="padding-bottom:12px;border-bottom:3px solid ${palette.accent}"` : '';
  return image || name || rule ? `<p${rule}>${image}<b>${escapeHtml(name ?? '')}</b></p>` : '';
}

function button(link: string, { palette }: Partial<Brand>): string {
  const shape = 'display:inline-block;padding:8px 14px;border-radius:6px;text-decoration:none';
  const style = palette ? ` style="${shape};background:${palette.accent};color:${palette.onAccent}"` : '';
  return `<p><a href="${escapeHtml(link)}"${style}>Open the webhook</a></p>`;
}

export function writeEmail(
  facts: EmailFacts,
  address = '',
  settings: EmailSettings = {},
): { subject: string; text: string; html: string } {
  const brand: Partial<Brand> = settings.portal ? brandOf(settings.portal) : {};
  const { name, font, helpUrl } = brand;
  const url = facts.url === null ? null : new URL(facts.url);
  const title = url ? `${SUBJECTS[facts.kind]}: ${url.host}` : SUBJECTS[facts.kind];
  const message = oneLine(withOriginsOnly(facts.message));
  const link = linkFor(facts, address, settings);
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
    helpUrl && `Help: ${helpUrl}`,
    FOOTER,
    name,
  ];
  const html = [
    `<!doctype html><html lang="en"><body style="font-family:${escapeHtml(font ?? 'system-ui')},sans-serif;line-height:1.5">`,
    header(brand),
    `<h2>${escapeHtml(title)}</h2><p>${escapeHtml(message)}</p><table cellpadding="4">`,
    ...rows.map(({ label, value }) => `<tr><th align="left">${label}</th><td>${escapeHtml(value)}</td></tr>`),
    '</table>',
    link && button(link, brand),
    helpUrl && `<p><a href="${escapeHtml(helpUrl)}">Help</a></p>`,
    `<p style="color:#666;font-size:small">${FOOTER}</p></body></html>`,
  ];
  const subject = name ? `[${oneLine(name)}] ${title}` : title;
  return { subject, text: text.filter(Boolean).join('\n\n'), html: html.filter(Boolean).join('\n') };
}
