import { applyEdits, format } from 'jsonc-parser';
import type { Brand } from '../../base/portal.ts';
import type { EventType } from '../../entities/event-type.ts';
import type { WebhookRules } from '../webhooks/index.ts';
import { exampleBodyOf, placeOfPayload } from './body.ts';
import { FieldTree, type Field } from './fields.ts';
import { markup, type Markup } from './html.ts';
import { SNIPPETS } from './snippets.ts';

// Links are relative to /catalogue, so that they also work behind a proxy that gives the service a path of its own.

/** Longer JSON is shown as it was written, since indenting it takes too long. */
const MOST_INDENTED_CHARS = 20_000;
const SUMMARY_CHARS = 200;
const END = '</main></body></html>';
const DEPRECATED = markup` <span class="tag deprecated">Deprecated</span>`;

/** What all documents have in common. */
export interface Site {
  brand: Brand;
  style: string;
  rules: WebhookRules;
}

export function titleOf({ name }: Brand): string {
  return name ? `${name} webhooks` : 'Webhooks';
}

function start({ brand, style }: Site, heading: string): string {
  const { name, logo, helpUrl } = brand;
  return markup`<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="${logo ?? 'data:,'}">
<title>${heading} · ${titleOf(brand)}</title><style>${{ html: style }}</style></head><body>
<header>${logo && markup`<img src="${logo}" alt="">`}<strong>${name ?? 'Webhooks'}</strong>
<nav><a href="catalogue">Event types</a><a href="catalogue#verifying">Verifying</a>
<a href="catalogue/openapi.json">OpenAPI</a>${helpUrl && markup`<a href="${helpUrl}">Help</a>`}</nav></header><main>`
    .html;
}

/** It edits the text, since parsing would round large numbers. */
function jsonBlock(json: string): Markup {
  const edits = json.length > MOST_INDENTED_CHARS ? [] : format(json, undefined, { insertSpaces: true, tabSize: 2 });
  return markup`<pre>${applyEdits(json, edits)}</pre>`;
}

function summaryOf(description: string): string {
  const line = description.split('\n', 1)[0]!;
  return line.length > SUMMARY_CHARS ? `${line.slice(0, SUMMARY_CHARS)}…` : line;
}

function verifying({ signatureScheme }: WebhookRules): Markup {
  const snippets = SNIPPETS.map(
    (
      { language, install, code },
      index,
    ) => markup`<details${index === 0 && markup` open`}><summary>${language}</summary>
<pre>${install}</pre><pre>${code}</pre></details>`,
  );
  const ed25519 = markup`<p>New webhooks here have an Ed25519 key, which these libraries cannot check. Verify the
<code>v1a,</code> entry of <code>webhook-signature</code> over <code>ID.TIMESTAMP.BODY</code> with the webhook's public
key. The code below is for a webhook whose secret starts with <code>whsec_</code>.</p>`;
  return markup`<h2 id="verifying">Verifying a request</h2>
<p>Each request is a signed <code>POST</code> that follows Standard Webhooks. Verify the body as it arrived, before you
parse it, and answer with a status from 200 to 299. An event may arrive twice, with the same <code>webhook-id</code>.</p>
${signatureScheme === 'ED25519' && ed25519}<p>Put your webhook's secret in <code>WEBHOOK_SECRET</code>.</p>${snippets}`;
}

export function* indexPage(site: Site, types: EventType[]): Generator<string> {
  yield start(site, 'Event types');
  yield `<h1>Event types</h1><p>${types.length > 0 ? 'What a webhook can subscribe to.' : 'None are described yet.'}</p><ul>`;
  for (const { name, description, deprecated } of types) {
    yield markup`<li><a href="catalogue?type=${encodeURIComponent(name)}"><code>${name}</code></a>${deprecated && DEPRECATED}
${description && markup`<p>${summaryOf(description)}</p>`}</li>`.html;
  }
  yield `</ul>${verifying(site.rules).html}${END}`;
}

function* fieldList(fields: Field[]): Generator<string> {
  if (fields.length === 0) return;
  yield '<ul>';
  for (const { name, isLabel, type, isRequired, isDeprecated, description, rules, children } of fields) {
    yield markup`<li>${isLabel ? markup`<em>${name}</em>` : markup`<code>${name}</code>`} <span class="dim">${type}</span>
${isRequired && markup`<span class="tag">Required</span>`}${isDeprecated && DEPRECATED}
${description && markup`<p class="text">${description}</p>`}${rules.map((rule) => markup`<p class="dim">${rule}</p>`)}`
      .html;
    yield* fieldList(children);
    yield '</li>';
  }
  yield '</ul>';
}

function* schemaSection(schema: string): Generator<string> {
  const tree = new FieldTree(JSON.parse(schema));
  const reading = tree.read();
  let step = reading.next();
  for (; !step.done; step = reading.next()) yield '';
  yield* fieldList([step.value]);
  if (tree.isCut) yield '<p>There are more fields than can be shown here. The schema has them all.</p>';
  yield markup`<details><summary>JSON Schema</summary>${jsonBlock(schema)}</details>`.html;
}

export function* typePage(site: Site, type: EventType): Generator<string> {
  const { name, description, deprecated, schema } = type;
  const { defaults } = site.rules;
  yield start(site, name);
  yield markup`<h1>${name}${deprecated && DEPRECATED}</h1>${description && markup`<p class="text">${description}</p>`}
<h2>Fields</h2><p>Unless your webhook has other settings, the payload is ${placeOfPayload(defaults)}.</p>`.html;
  yield* schema === null ? ['<p>Its fields are not described.</p>'] : schemaSection(schema);
  const body = exampleBodyOf(defaults, type);
  if (body !== null) yield markup`<h2>Example body</h2>${jsonBlock(body)}`.html;
  yield END;
}

export function missingPage(site: Site): string {
  return `${start(site, 'Not found')}<h1>Not found</h1><p>There is no event type of that name.</p>${END}`;
}
