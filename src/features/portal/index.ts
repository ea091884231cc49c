export type { PortalDeps } from './deps.ts';
export { createPortalLink, newLinkRate, type PortalLink } from './links.ts';
