/* What the server, the portal and the page that embeds it have in common. */

/** The parts of the portal that can be hidden. Webhooks cannot, since every other part refers to them. */
export const PORTAL_SECTIONS = ['OVERVIEW', 'DELIVERIES', 'EVENTS', 'EVENT_TYPES', 'NOTICES'] as const;
export type PortalSection = (typeof PORTAL_SECTIONS)[number];

export const PORTAL_ACTIONS = ['CREATE', 'EDIT', 'DELETE', 'MANAGE_SECRETS', 'SEND_TEST', 'RESEND'] as const;
export type PortalAction = (typeof PORTAL_ACTIONS)[number];

/** The config file's `portal`. */
export interface PortalSettings {
  name?: string;
  logo?: string;
  accent?: string;
  font?: string;
  fontUrl?: string;
  scheme: 'auto' | 'light' | 'dark';
  helpUrl?: string;
  linkUrl?: string;
  hide: PortalSection[];
}

/** The shades of an accent for a light or a dark page. */
export interface Shades {
  /** Links and other text, on the page or on `soft`. */
  text: string;
  /** A faint background. */
  soft: string;
  /** Check boxes, focus rings and selected options. It stands out from the page, and bears white text. */
  control: string;
}

export interface Palette {
  /** Buttons have the accent itself, with `onAccent` for their text. */
  accent: string;
  accentHover: string;
  onAccent: string;
  light: Shades;
  dark: Shades;
}

/** What anyone may know of the portal, with or without a link. */
export interface Brand extends Omit<PortalSettings, 'accent' | 'hide'> {
  palette?: Palette;
}

/** What the server writes into the portal's page. */
export interface PortalPage extends Brand {
  embedOrigins: string[];
}

export type MessageToHost =
  | { type: 'hookwright:height'; height: number }
  | { type: 'hookwright:route'; route: string }
  | { type: 'hookwright:token-needed' };

export type MessageToPortal =
  | { type: 'hookwright:connect' }
  | { type: 'hookwright:navigate'; route: string }
  | { type: 'hookwright:token'; token: string };

/** The address in the company's own app that shows a page of the portal. */
export function appUrl(linkUrl: string, route: string, tenantId?: string | null): string {
  const url = new URL(linkUrl);
  if (tenantId) url.searchParams.set('tenant', tenantId);
  url.searchParams.set('route', route);
  return url.href;
}
