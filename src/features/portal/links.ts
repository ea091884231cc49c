import { found, hasScope, refusalOfKey, tenantFor, type RequestContext } from '../../api/index.ts';
import type { Clock } from '../../base/clock.ts';
import { formatDuration, parseDuration } from '../../base/duration.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import type { PortalAction, PortalSection } from '../../base/portal.ts';
import { RateLimit } from '../../base/rate-limit.ts';
import type { Session } from '../../db/database.ts';
import { ApiKey } from '../../entities/api-key.ts';
import { audit } from '../audit/index.ts';
import { issueKey, type NewKey } from '../keys/index.ts';
import { findTenant } from '../tenants/index.ts';
import type { PortalContext } from './deps.ts';
import { deleteExpiredLinks } from './sql/links.ts';

const DEFAULT_LIFE_MS = parseDuration('1h');
const LEAST_LIFE_MS = parseDuration('1s');
const MOST_LIFE_MS = parseDuration('7d');
/** Until then, a link that has expired says so, where a deleted one would only be unknown. */
const KEPT_AFTER_EXPIRY_MS = parseDuration('1d');
const PRUNED_PER_LINK = 20;
const LINKS_PER_MINUTE = 120;

export interface PortalLinkRequest {
  tenantId: string;
  expiresInMs?: number | null;
  readOnly?: boolean | null;
  hide?: PortalSection[] | null;
  allow?: PortalAction[] | null;
}

export interface PortalLink {
  id: string;
  url: string;
  token: string;
  expiresAt: Date;
}

export function newLinkRate(clock: Clock): RateLimit {
  return new RateLimit(clock, LINKS_PER_MINUTE, 60_000);
}

/** The key behind a link. It has no more than the caller has: in tenant, in scope and in time. */
function keyFor(
  { deps, caller }: RequestContext,
  request: PortalLinkRequest,
): NewKey & { tenantId: string; expiresAt: Date } {
  if (caller.makerId) {
    throw new Refusal('FORBIDDEN', 'A portal link cannot make another. Ask the app that gave it for a new one.');
  }
  if (request.readOnly && request.allow?.length) {
    throw badInput('allow', 'names actions, but the link is read-only. Leave out allow or readOnly.');
  }
  if (request.allow?.includes('RESEND') && request.hide?.includes('DELIVERIES')) {
    throw badInput('allow', 'has RESEND, which needs the DELIVERIES that hide names. Take out one of the two.');
  }
  const isReadOnly = request.readOnly || request.allow?.length === 0;
  if (!isReadOnly && !hasScope(caller, 'WEBHOOKS_WRITE')) {
    throw new Refusal('FORBIDDEN', 'readOnly: this key can only read, and so can its links. Give readOnly: true.');
  }
  const lifeMs = request.expiresInMs ?? DEFAULT_LIFE_MS;
  if (lifeMs < LEAST_LIFE_MS || lifeMs > MOST_LIFE_MS) {
    const range = `${formatDuration(LEAST_LIFE_MS)} to ${formatDuration(MOST_LIFE_MS)}`;
    throw badInput('expiresIn', `is ${formatDuration(lifeMs)}. Give ${range}, or make an API key for lasting access.`);
  }
  return {
    // Its holder can read this name, so it says nothing of the maker.
    name: 'Portal link',
    scopes: [isReadOnly ? 'WEBHOOKS_READ' : 'WEBHOOKS_WRITE'],
    tenantId: tenantFor(caller, request.tenantId),
    expiresAt: new Date(Math.min(deps.clock.now() + lifeMs, caller.expiresAt?.getTime() ?? Infinity)),
  };
}

/** Holds off a revocation until the link is stored, so that the revocation takes the link along. */
async function lockMaker({ deps, caller }: RequestContext, { orm }: Session): Promise<void> {
  const maker = await orm.findOne(ApiKey, { where: { id: caller.id }, lock: { mode: 'pessimistic_read' } });
  const refusal = refusalOfKey(deps.clock, found(maker, 'key'));
  if (refusal) throw refusal;
}

export async function createPortalLink(context: PortalContext, request: PortalLinkRequest): Promise<PortalLink> {
  const { deps, caller } = context;
  const key = keyFor(context, request);
  // A link makes its tenant on first use, which a key that only reads may not do.
  if (!hasScope(caller, 'WEBHOOKS_WRITE')) found(await findTenant(context, key.tenantId), 'tenant');
  if (caller.tenantId !== null && !deps.linkRate.allows(caller.tenantId)) {
    throw new Refusal('LIMIT_EXCEEDED', `A tenant's keys may make ${LINKS_PER_MINUTE} links a minute. Reuse a link.`);
  }
  // Each new link removes several old ones, so they cannot pile up.
  await deleteExpiredLinks(deps.db, new Date(deps.clock.now() - KEPT_AFTER_EXPIRY_MS), PRUNED_PER_LINK);
  return deps.db.transaction(async (session) => {
    await lockMaker(context, session);
    const hide = request.hide ? [...new Set(request.hide)] : undefined;
    const allow = request.allow ? [...new Set(request.allow)] : undefined;
    const link = { makerId: caller.id, hiddenSections: hide ?? null, allowedActions: allow ?? null };
    const { apiKey, token } = await issueKey(deps, session, key, link);
    await audit(context, session, 'createPortalLink', apiKey, {
      scopes: key.scopes,
      expiresAt: key.expiresAt,
      hide,
      allow,
    });
    // Browsers send a fragment to no server, so the token stays out of logs and Referer headers.
    const url = `${deps.publicUrl}/portal#token=${token}`;
    return { id: apiKey.id, url, token, expiresAt: key.expiresAt };
  });
}
