import { createTheme, type CSSVariablesResolver } from '@mantine/core';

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
    Paper: { defaultProps: { withBorder: true } },
  },
});

/** The library's dimmed text is too faint to read for long. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: { '--mantine-color-dimmed': '#626b76', '--mantine-color-text': '#1d2330', '--tint': '#f7f8fa' },
  dark: { '--mantine-color-dimmed': '#9da1a8', '--mantine-color-text': '#dcdde0', '--tint': '#1e1e1e' },
});
