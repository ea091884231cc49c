import {
  colorsTuple,
  defaultVariantColorsResolver,
  mergeThemeOverrides,
  type MantineThemeOverride,
} from '@mantine/core';
import type { Palette, PortalPage } from '../../../src/base/portal.ts';

const written = document.querySelector<HTMLMetaElement>('meta[name=portal]')!.content;

/** It comes with the page, so that it is there from the first paint, and also without a link. The dashboard has none. */
export const brand: PortalPage = written ? JSON.parse(written) : { scheme: 'auto', embedOrigins: [] };

const LOADED_FONT = 'Brand';

function accentTheme({ accent, accentHover, onAccent }: Palette): MantineThemeOverride {
  return {
    primaryColor: 'accent',
    colors: { accent: colorsTuple(accent) },
    variantColorResolver: (input) =>
      input.variant === 'filled' && input.color === 'accent'
        ? // The border shows the button where the accent is close to the page's colour.
          {
            background: accent,
            hover: accentHover,
            color: onAccent,
            border: '1px solid var(--mantine-color-accent-filled)',
          }
        : defaultVariantColorsResolver(input),
  };
}

export function withBrand(theme: MantineThemeOverride): MantineThemeOverride {
  const fontFamily = [brand.fontUrl && LOADED_FONT, brand.font, theme.fontFamily].filter(Boolean).join(', ');
  const colors = brand.palette ? accentTheme(brand.palette) : {};
  return mergeThemeOverrides(theme, { fontFamily, headings: { fontFamily } }, colors);
}

export function accentVariables(scheme: 'light' | 'dark'): Record<string, string> {
  if (!brand.palette) return {};
  const { text, soft, control } = brand.palette[scheme];
  return {
    '--mantine-color-anchor': text,
    '--mantine-color-accent-text': text,
    '--mantine-color-accent-outline': text,
    '--mantine-color-accent-light-color': text,
    '--mantine-color-accent-light': soft,
    '--mantine-color-accent-light-hover': soft,
    '--mantine-color-accent-outline-hover': soft,
    '--mantine-color-accent-filled': control,
    '--mantine-color-accent-filled-hover': control,
  };
}

/** Gives the portal the brand's font file and icon. Without a logo it has no icon, rather than the dashboard's. */
export function dressPage(): void {
  document.querySelector<HTMLLinkElement>('link[rel=icon]')!.href = brand.logo ?? 'data:,';
  if (!brand.fontUrl) return;
  document.fonts.add(new FontFace(LOADED_FONT, `url(${JSON.stringify(brand.fontUrl)})`, { display: 'swap' }));
}
