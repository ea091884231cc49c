import { createTheme, type CSSVariablesResolver } from '@mantine/core';
import { accentVariables } from '../portal/brand.ts';

export const styleNonce = document.querySelector<HTMLElement>('meta[name=style-nonce]')!.nonce!;

const SANS = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: { light: 8, dark: 7 },
  defaultRadius: 6,
  fontFamily: SANS,
  respectReducedMotion: true,
  cursorType: 'pointer',
  fontSizes: { xs: '0.78rem', sm: '0.84rem', md: '0.875rem' },
  headings: { fontFamily: SANS, fontWeight: '600', sizes: { h1: { fontSize: '1.4rem' }, h2: { fontSize: '1rem' } } },
  components: {
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Alert: { defaultProps: { p: 'sm' } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 500, fz: 'xs', px: 6, lts: 0 } },
    Button: { defaultProps: { variant: 'default', size: 'xs', fw: 500 } },
    InputWrapper: { styles: { description: { fontSize: '0.75rem' } } },
    Modal: {
      defaultProps: { overlayProps: { backgroundOpacity: 0.35 } },
      styles: { title: { fontWeight: 600, fontSize: '1rem' } },
    },
    // Or the page would have a second banner while a dialog is open.
    ModalHeader: { defaultProps: { component: 'div' } },
    Paper: { defaultProps: { withBorder: true } },
  },
});

const TINTED = ['indigo', 'teal', 'orange', 'red'];

function tints(of: (color: string) => string): Record<string, string> {
  return Object.fromEntries(TINTED.map((color) => [`--mantine-color-${color}-light`, of(`--mantine-color-${color}`)]));
}

/** Beside the library's defaults, faint text is stronger and coloured backgrounds are softer. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    ...tints((color) => `var(${color}-0)`),
    '--mantine-color-teal-light-color': '#066649',
    '--mantine-color-orange-light-color': '#ad3a0c',
    '--mantine-color-text': '#1d2330',
    '--mantine-color-dimmed': '#626b76',
    '--mantine-color-placeholder': '#747c87',
    '--mantine-color-error': '#c92a2a',
    '--tint': '#f7f8fa',
    ...accentVariables('light'),
  },
  dark: {
    ...tints((color) => `color-mix(in srgb, var(${color}-6) 18%, transparent)`),
    '--mantine-color-text': '#dcdde0',
    '--mantine-color-dimmed': '#9da1a8',
    '--mantine-color-placeholder': '#94989f',
    '--mantine-color-error': '#ff8787',
    '--mantine-color-red-filled': 'var(--mantine-color-red-8)',
    '--mantine-color-red-filled-hover': 'var(--mantine-color-red-9)',
    '--tint': '#1e1e1e',
    ...accentVariables('dark'),
  },
});
