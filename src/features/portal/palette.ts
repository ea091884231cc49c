import { colord, extend, type Colord, type Plugin } from 'colord';
import a11y from 'colord/plugins/a11y';
import type { Palette, Shades } from '../../base/portal.ts';

// The library's types describe its CommonJS build, where the default export lies one level deeper.
extend([a11y as unknown as Plugin]);

/** WCAG 2 asks for 4.5 for text and 3 for controls. The rest is a margin for tinted rows and rounding. */
const TEXT_CONTRAST = 4.6;
const CONTROL_CONTRAST = 3;
const STEP = 0.002;

const WHITE = colord('#ffffff');
const BLACK = colord('#000000');
const DARK_PAGE = colord('#242424');
/** Of the backgrounds that text lies on in each scheme, the one that is nearest to the text. */
const HOVERED = { light: colord('#f1f3f5'), dark: colord('#3b3b3b') };

/** The nearest colour of the same hue that has this contrast with each of `others`. `sign` 1 lightens, -1 darkens. */
function adjusted(color: Colord, sign: 1 | -1, ratio: number, ...others: Colord[]): Colord {
  const isEnough = (shade: Colord): boolean =>
    others.every((other) => shade.contrast(other) >= ratio && (shade.luminance() - other.luminance()) * sign > 0);
  let shade = color;
  for (let amount = STEP; amount <= 1 && !isEnough(shade); amount += STEP) {
    shade = colord(color.lighten(sign * amount).toHex());
  }
  return shade;
}

function shadesOf(accent: Colord, scheme: 'light' | 'dark'): Shades {
  const isLight = scheme === 'light';
  const { h, s } = accent.toHsl();
  const soft = colord({ h, s: isLight ? s : s / 3, l: isLight ? 95 : 20 });
  const visible = isLight ? accent : adjusted(accent, 1, CONTROL_CONTRAST, DARK_PAGE);
  return {
    soft: soft.toHex(),
    text: adjusted(accent, isLight ? -1 : 1, TEXT_CONTRAST, soft, HOVERED[scheme]).toHex(),
    control: adjusted(visible, -1, TEXT_CONTRAST, WHITE).toHex(),
  };
}

/** Colours that are readable whatever the accent is. */
export function paletteOf(hex: string): Palette {
  const accent = colord(hex);
  const bearsWhite = accent.contrast(WHITE) >= 4.5;
  return {
    accent: accent.toHex(),
    // Away from the text's colour, so that the contrast only grows.
    accentHover: accent.lighten(bearsWhite ? -0.05 : 0.05).toHex(),
    onAccent: (bearsWhite ? WHITE : BLACK).toHex(),
    light: shadesOf(accent, 'light'),
    dark: shadesOf(accent, 'dark'),
  };
}
