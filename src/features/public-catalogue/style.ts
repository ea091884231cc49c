import type { Brand } from '../../base/portal.ts';

const LAYOUT = `
* { box-sizing: border-box }
body { margin: 0 auto; padding: 0 1rem 4rem; max-width: 56rem; line-height: 1.55; overflow-wrap: anywhere;
  color: var(--text); background: var(--page) }
header { display: flex; flex-wrap: wrap; gap: .5rem 1.25rem; align-items: center; padding: 1rem 0;
  border-bottom: 1px solid var(--line) }
header img { height: 2rem; max-width: 12rem; object-fit: contain }
header strong { margin-right: auto }
nav { display: flex; flex-wrap: wrap; gap: .5rem 1.25rem }
a { color: var(--link) }
h1 { font-size: 1.75rem; margin: 1.75rem 0 .5rem }
h2 { font-size: 1.25rem; margin: 2.25rem 0 .5rem }
code, pre { font-family: ui-monospace, monospace; font-size: .9em }
pre { margin: .5rem 0; padding: .75rem 1rem; border: 1px solid var(--line); border-radius: 6px; white-space: pre-wrap;
  tab-size: 4 }
summary { padding: .4rem 0; font-weight: 600; cursor: pointer }
ul { margin: 0; padding: 0; list-style: none }
li { padding: .6rem 0; border-top: 1px solid var(--line) }
li ul { margin: .6rem 0 0; padding-left: 1rem; border-left: 2px solid var(--line) }
li li:last-child { padding-bottom: 0 }
li p { margin: .15rem 0 0 }
li code { font-weight: 600 }
.text { white-space: pre-line }
.dim { color: var(--dim); font-size: .9rem }
.tag { padding: 0 .5rem; border: 1px solid; border-radius: 1rem; font-size: .75rem; font-weight: 400; color: var(--dim);
  white-space: nowrap; vertical-align: middle }
.deprecated { color: var(--warning) }`;

/** The style sheet of every page. The config's checks keep `font` to a list of names. */
export function styleOf({ font, fontUrl, scheme, palette }: Brand): string {
  const light = `:root { color-scheme: light; --page: #fff; --text: #1a1b1e; --dim: #575e66; --line: #dee2e6;
    --warning: #9a3c00; --link: ${palette?.light.text ?? '#364fc7'} }`;
  const dark = `:root { color-scheme: dark; --page: #1a1b1e; --text: #e9ecef; --dim: #adb5bd; --line: #3b3f45;
    --warning: #ffc078; --link: ${palette?.dark.text ?? '#91a7ff'} }`;
  const colours = { light, dark, auto: `${light} @media (prefers-color-scheme: dark) { ${dark} }` }[scheme];
  // Parsing a URL escapes its quotes and angle brackets.
  const face = fontUrl
    ? `@font-face { font-family: Brand; src: url(${JSON.stringify(new URL(fontUrl).href)}); font-display: swap }`
    : '';
  const families = [fontUrl && 'Brand', font, 'system-ui', 'sans-serif'].filter(Boolean).join(', ');
  return `${face}${colours} body { font-family: ${families} }${LAYOUT}`;
}
