import { hasScope } from '../../api/index.ts';
import { Refusal } from '../../base/errors.ts';
import { PORTAL_ACTIONS, PORTAL_SECTIONS, type PortalAction, type PortalSection } from '../../base/portal.ts';
import type { ApiKey } from '../../entities/api-key.ts';
import type { PortalContext, PortalDeps } from './deps.ts';

export interface PortalAccess extends Pick<ApiKey, 'id' | 'createdAt' | 'expiresAt'> {
  secondsLeft: number;
  hidden: PortalSection[];
  allowed: PortalAction[];
}

/** What a link shows and may do now. The settings are read each time, so they also hold for links already given out. */
export function accessOf({ portal, clock }: PortalDeps, link: ApiKey): PortalAccess {
  const hidden = PORTAL_SECTIONS.filter((name) => portal.hide.includes(name) || link.hiddenSections?.includes(name));
  const given = hasScope(link, 'WEBHOOKS_WRITE') ? (link.allowedActions ?? PORTAL_ACTIONS) : [];
  const allowed = given.filter((action) => action !== 'RESEND' || !hidden.includes('DELIVERIES'));
  const { id, createdAt, expiresAt } = link;
  const secondsLeft = Math.max(0, Math.floor((expiresAt!.getTime() - clock.now()) / 1000));
  return { id, hidden, allowed, createdAt, expiresAt, secondsLeft };
}

/** Refuses a link that shows none of the sections. Any other key passes. */
export function requireSection({ deps, caller }: PortalContext, ...anyOf: PortalSection[]): void {
  if (!caller.makerId || anyOf.some((section) => !accessOf(deps, caller).hidden.includes(section))) return;
  const names = anyOf.join(' or ');
  throw new Refusal('FORBIDDEN', `This portal link does not show ${names}. Ask the app that gave it for access.`);
}

/** Refuses a link that may not take the action. Other keys pass, as does a read-only link, which lacks the scope. */
export function requireAction({ deps, caller }: PortalContext, action: PortalAction): void {
  if (!caller.makerId || !hasScope(caller, 'WEBHOOKS_WRITE') || accessOf(deps, caller).allowed.includes(action)) return;
  throw new Refusal('FORBIDDEN', `This portal link does not allow ${action}. Ask the app that gave it for access.`);
}
