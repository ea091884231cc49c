import { describe, expect, test } from '@jest/globals';
import { resolveConfig } from '../../../src/config/index.ts';
import { writeEmail, type EmailFacts } from '../../../src/features/notices/mail/email.ts';
import { paletteOf } from '../../../src/features/portal/palette.ts';

/** By the formula of WCAG 2, apart from the library that the palette uses. */
function contrast(...colors: [string, string]) {
  const [low, high] = colors
    .map((hex) =>
      [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
        const value = parseInt(hex.slice(1 + 2 * index, 3 + 2 * index), 16) / 255;
        return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
      }, 0.05),
    )
    .sort((a, b) => a - b);
  return high! / low!;
}

test('text and controls are readable on every accent, in light and dark', () => {
  const digits = [...'0368acf'];
  const accents = digits.flatMap((r) => digits.flatMap((g) => digits.map((b) => `#${r}${g}${b}`)));
  const faults = [...accents, '#777', '#767676'].flatMap((hex) => {
    const { accent, accentHover, onAccent, light, dark } = paletteOf(hex);
    const pairs: [string, string, number][] = [
      [onAccent, accent, 4.5],
      [onAccent, accentHover, 4.5],
    ];
    for (const [{ text, soft, control }, page, body] of [
      [light, '#ffffff', '#1d2330'],
      [dark, '#242424', '#dcdde0'],
    ] as const) {
      pairs.push(
        [text, page, 4.5],
        [text, soft, 4.5],
        [body, soft, 4.5],
        ['#ffffff', control, 4.5],
        [control, page, 3],
      );
    }
    return pairs.filter(([a, b, least]) => contrast(a, b) < least).map((pair) => [hex, ...pair].join(' '));
  });
  expect(faults).toEqual([]);
});

test('an accent that is readable as it is stays as it is', () => {
  expect(paletteOf('#0f766e')).toMatchObject({ accent: '#0f766e', light: { text: '#0f766e', control: '#0f766e' } });
});

test.each([
  [{ accent: 'teal' }, 'portal.accent in hookwright.config.ts: must be a colour'],
  [{ logo: 'logo.png' }, 'portal.logo in hookwright.config.ts: must be the URL'],
  [{ fontUrl: 'https://a;b/font.woff2' }, 'portal.fontUrl in hookwright.config.ts: must have a plain host'],
  [{ font: 'Arial; color: red' }, 'portal.font in hookwright.config.ts: must be a list'],
  [{ helpUrl: 'javascript:void 0' }, 'portal.helpUrl in hookwright.config.ts: must be a URL'],
  [{ hide: ['WEBHOOKS'] }, 'must be one of OVERVIEW'],
  [{ acent: '#fff' }, 'the nearest is accent'],
])('the setting %j is refused', (portal, message) => {
  expect(() => resolveConfig({ portal }, {})).toThrow(message);
});

describe('a notice email', () => {
  const facts: EmailFacts = {
    id: 'ntc_0000000000000000000',
    kind: 'FAILING',
    message: 'It fails.',
    tenantId: 'a&b',
    webhookId: 'whk_1',
    url: 'https://receiver.example/in',
    description: null,
    tenantName: null,
    operatorContacts: ['Ops@example.com'],
  };
  const write = (address: string, portal = {}) =>
    writeEmail(facts, address, resolveConfig({ publicUrl: 'https://hooks.example.com', portal }, {}));

  test('without linkUrl sends a customer nowhere', () => {
    expect(JSON.stringify(write('dev@customer.example'))).not.toMatch(/hooks\.example\.com|href|Open the/);
  });

  test("sends the operator's own contacts to the dashboard", () => {
    expect(write('ops@example.com').text).toContain('https://hooks.example.com/webhooks/whk_1');
  });

  test("carries the brand, and links to the company's app", () => {
    const { subject, text, html } = write('dev@customer.example', {
      name: 'Pots & <Pans>',
      logo: 'https://cdn.example.com/logo.png',
      accent: '#fd0',
      font: '"Source Sans 3", Arial',
      helpUrl: 'mailto:help@example.com',
      linkUrl: 'https://app.example.com/settings?tab=hooks',
    });
    expect(subject).toBe('[Pots & <Pans>] Webhook failing: receiver.example');
    expect(text).toContain('https://app.example.com/settings?tab=hooks&tenant=a%26b&route=%2Fwebhooks%2Fwhk_1');
    for (const part of [
      'Pots &amp; &lt;Pans&gt;',
      '<img src="https://cdn.example.com/logo.png"',
      'background:#ffdd00;color:#000000',
      'font-family:&quot;Source Sans 3&quot;, Arial',
      'href="mailto:help@example.com"',
    ]) {
      expect(html).toContain(part);
    }
    expect(text + html).not.toContain('hooks.example.com');
  });
});
