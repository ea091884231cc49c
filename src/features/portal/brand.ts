import type { Brand, PortalSettings } from '../../base/portal.ts';
import { paletteOf } from './palette.ts';

export function brandOf({ name, logo, accent, font, fontUrl, scheme, helpUrl, linkUrl }: PortalSettings): Brand {
  return { name, logo, font, fontUrl, scheme, helpUrl, linkUrl, palette: accent ? paletteOf(accent) : undefined };
}

const originsOf = (url?: string): string[] => (url && !url.startsWith('data:') ? [new URL(url).origin] : []);

/** The origins that the content security policy of a page with this brand must allow. */
export function brandOrigins({ logo, fontUrl }: Pick<Brand, 'logo' | 'fontUrl'>): { img: string[]; font: string[] } {
  return { img: originsOf(logo), font: originsOf(fontUrl) };
}
