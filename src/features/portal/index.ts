/** Portal links: short-lived keys that open one tenant's dashboard. */
export type { PortalDeps } from './deps.ts';
export { createPortalLink, newLinkRate, type PortalLink } from './links.ts';
