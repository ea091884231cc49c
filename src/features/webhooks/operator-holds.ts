import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { isDeepStrictEqual } from 'node:util';
import type { RequestContext } from '../../api/index.ts';
import { Refusal } from '../../base/errors.ts';
import type { Session } from '../../db/database.ts';
import { Webhook } from '../../entities/webhook.ts';

/*
 * A webhook that the operator has disabled holds its endpoint: the tenant's own keys can send nothing new there, through
 * that webhook or another. The disabled webhook is the only record of the hold, so they cannot move or delete it, and
 * the operator lifts the hold by enabling, moving or deleting it.
 */

/** IPv4 written as IPv6, in the form that the URL parser gives. */
const MAPPED_IPV4 = /^\[::ffff:(\w{1,4}):(\w{1,4})\]$/;

function plainHostOf({ hostname }: URL): string {
  const [, high, low] = MAPPED_IPV4.exec(hostname) ?? [];
  if (high && low) return new URL(`http://0x${high}${low.padStart(4, '0')}`).hostname;
  return hostname.replace(/\.$/, '');
}

/**
 * Equal for URLs that a receiver is likely to route alike. It leaves out the scheme with its usual ports, the login and
 * the query, and in the path: case, percent-encoding, `;parameters`, dot segments and extra slashes.
 */
export function endpointOf(text: string): string {
  const url = new URL(text);
  const port = ['80', '443'].includes(url.port) ? '' : url.port;
  const segments = unescape(url.pathname).toLowerCase().split(/[/\\]/);
  const path = posix.join('/', ...segments.map((segment) => segment.split(';')[0]!.trim()));
  return `${plainHostOf(url)}:${port}${path}`;
}

export function isHeldFrom({ caller }: RequestContext, webhook: Webhook): boolean {
  return caller.tenantId !== null && webhook.status === 'DISABLED' && webhook.disabledBy === 'OPERATOR';
}

/** Refuses a confined key if the operator has disabled this very webhook. */
export function refuseHeld(context: RequestContext, webhook: Webhook): void {
  if (!isHeldFrom(context, webhook)) return;
  throw new Refusal('FORBIDDEN', 'The operator of this service disabled the webhook. Ask them to enable it.');
}

/** Refuses a confined key if the operator has disabled any webhook of its tenant at this endpoint. */
export async function refuseHeldUrl(
  { caller: { tenantId } }: RequestContext,
  { orm }: Session,
  url: string,
): Promise<void> {
  if (tenantId === null) return;
  const where = { tenantId, status: 'DISABLED', disabledBy: 'OPERATOR' } as const;
  const endpoint = endpointOf(url);
  const disabled = await orm.find(Webhook, { select: { id: true, url: true }, where });
  const held = disabled.find((webhook) => endpointOf(webhook.url) === endpoint);
  if (!held) return;
  throw new Refusal(
    'FORBIDDEN',
    `url: the operator of this service disabled the webhook ${held.id}, which has this address. Ask them to enable it.`,
  );
}

/** Refuses a change that would move a hold, or have another webhook take over what the held one was sent. */
export async function checkChangeAgainstHolds(
  context: RequestContext,
  session: Session,
  webhook: Webhook,
  changes: Partial<Webhook>,
): Promise<void> {
  const { url, subscribedEvents, channels, filter } = { ...webhook, ...changes };
  const isMoved = endpointOf(url) !== endpointOf(webhook.url);
  if (isMoved) refuseHeld(context, webhook);
  const isRerouted =
    url !== webhook.url ||
    filter !== webhook.filter ||
    !isDeepStrictEqual([subscribedEvents, channels], [webhook.subscribedEvents, webhook.channels]);
  if (isRerouted && !isHeldFrom(context, webhook)) await refuseHeldUrl(context, session, url);
}
