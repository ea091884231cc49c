/** The portal: short-lived keys that open one tenant's pages, what they show, and the brand on those pages. */
export { accessOf, requireAction, requireSection, type PortalAccess } from './access.ts';
export { brandOf, brandOrigins } from './brand.ts';
export type { PortalContext, PortalDeps } from './deps.ts';
export { createPortalLink, newLinkRate, type PortalLink } from './links.ts';
export { listPortalLinks, revokePortalLinks } from './live-links.ts';
