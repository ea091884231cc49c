/* eslint-disable @typescript-eslint/no-explicit-any -- the document is JSON */
import { beforeAll, expect, jest, test } from '@jest/globals';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { FieldTree, type Field } from '../../../src/features/public-catalogue/fields.ts';
import { PublicCatalogue } from '../../../src/features/public-catalogue/index.ts';
import { ADMIN_KEY } from '../../support/keys.ts';
import { runCli } from '../../support/process.ts';
import { startTestService, useService } from '../../support/service.ts';
import { useScratch } from '../../cli/support.ts';
import { INVOICE, MARKUP, saveType } from './support.ts';

const service = useService({ publicCatalogue: true });
const plain = useService();
const { folder } = useScratch();
const PATHS = ['/catalogue', '/catalogue?type=invoice.paid', '/catalogue/openapi.json'];
const get = (path: string, init?: RequestInit) => fetch(service.url + path, init);
const textOf = async (path: string) => (await get(path)).text();

const OLD_DRAFT = {
  name: 'odd/<name>#&',
  deprecated: true,
  schema: JSON.stringify({
    $schema: 'http://json-schema.org/draft-04/schema#',
    id: 'https://example.com/odd',
    items: [{ minimum: 0, exclusiveMinimum: true }, { $ref: '#/items/0' }, { $ref: '#word', nullable: true }],
    additionalItems: { $ref: '#' },
    definitions: { word: { id: '#word', type: 'string' } },
  }),
};

/** Checks a request body against what the document says of the type. */
function checkerOf(document: any, name: string) {
  const [media] = Object.values<any>(document.webhooks[name].post.requestBody.content);
  return new Ajv2020({ strict: false, validateFormats: false }).compile({
    ...media.schema,
    components: document.components,
  });
}

beforeAll(async () => {
  for (const type of [INVOICE, OLD_DRAFT, { name: 'bare' }]) await saveType(service.api, type);
});

test('it is off by default', async () => {
  for (const path of PATHS) expect((await fetch(plain.url + path)).status).toBe(404);
});

test('a type that becomes restricted is gone from the next request, as if it had never been', async () => {
  const before = await Promise.all(PATHS.map(textOf));
  await saveType(service.api, { name: 'secret.made' });
  for (const path of ['/catalogue', '/catalogue?type=secret.made', '/catalogue/openapi.json']) {
    expect(await textOf(path)).toContain('secret.made');
  }
  await saveType(service.api, { name: 'secret.made', restricted: true });
  expect(await Promise.all(PATHS.map(textOf))).toEqual(before);
  expect((await get('/catalogue?type=secret.made')).status).toBe(404);
  expect(await textOf('/catalogue?type=secret.made')).toBe(await textOf('/catalogue?type=unknown'));
});

test('a page escapes all text, keeps large numbers, and is not sent twice', async () => {
  const response = await get(PATHS[1]!);
  const page = await response.text();
  expect(page).not.toMatch(/<script|<img/);
  expect(page).toContain('9007199254740993');
  expect(response.headers.get('content-security-policy')).toMatch(/^default-src 'none'; style-src 'sha256-/);
  expect((await get(PATHS[1]!, { headers: { 'if-none-match': response.headers.get('etag')! } })).status).toBe(304);
});

test('requests that arrive together share one statement and one document', async () => {
  const { db, webhookRules } = service.deps;
  const query = jest.fn((sql: string) => db.query(sql));
  const deps = { db: Object.assign(Object.create(db), { query }), webhookRules };
  const catalogue = new PublicCatalogue(deps, { brand: { scheme: 'auto' }, style: '' });
  const all = await Promise.all(Array.from({ length: 500 }, () => catalogue.openApi()));
  expect([query.mock.calls.length, new Set([...all, await catalogue.openApi()]).size]).toEqual([1, 1]);
});

function draw(schema: unknown) {
  const tree = new FieldTree(schema);
  const reading = tree.read();
  let step = reading.next();
  while (!step.done) step = reading.next();
  const lines = ({ name, type, isRequired, rules, children }: Field, indent = ''): string[] => [
    indent + [name, type, isRequired && 'required', ...rules].filter(Boolean).join(' | '),
    ...children.flatMap((child) => lines(child, `${indent} `)),
  ];
  return { lines: lines(step.value), isCut: tree.isCut };
}

test('a schema is drawn as fields, through references and recursion', () => {
  expect(draw(JSON.parse(INVOICE.schema))).toEqual({
    isCut: false,
    lines: [
      'Payload | object',
      ' id | integer | required | At least: 1',
      ' status | One of: "paid", "refunded"',
      ' paidAt | string (date-time)',
      ' lines | array | required',
      '  Each item | object',
      '   sku | string | required | Matches: ^BOOK-',
      '   parts | array',
      '    Each item | object | Recursive: its fields are shown above.',
      ' note | string or null',
      ' payer',
      '  Either | string (email)',
      '  Or | object',
      `   ${MARKUP} | Always: "${MARKUP}"`,
    ],
  });
});

test('references that multiply are cut short', () => {
  const level = (n: number) => ({
    properties: Object.fromEntries([...'abcdefgh'].map((name) => [name, { $ref: `#/$defs/${n + 1}` }])),
  });
  const { lines, isCut } = draw({ $ref: '#/$defs/0', $defs: { ...Array.from({ length: 40 }, (_, n) => level(n)) } });
  expect(isCut).toBe(true);
  expect(lines.length).toBeLessThanOrEqual(3001);
});

test('the OpenAPI document is valid, and an old draft keeps its meaning in it', async () => {
  const document = JSON.parse(await textOf(PATHS[2]!));
  const validator = new Validator();
  expect([await validator.validate(structuredClone(document)), validator.version]).toEqual([{ valid: true }, '3.1']);
  const fits = checkerOf(document, OLD_DRAFT.name);
  const payloads = [[1, 1, 'a', [1]], [1, 1, null], [0], [1, 0], [1, 1, 2], [1, 1, 'a', [0]]];
  expect(payloads.map((data) => fits({ event_id: '', type: OLD_DRAFT.name, timestamp: '', data }))).toEqual([
    true,
    true,
    false,
    false,
    false,
    false,
  ]);
});

test('import event-types reads it back unchanged', async () => {
  const input = await textOf(PATHS[2]!);
  const args = ['import', 'event-types', '--file', '-', '--url', plain.url, '--key', ADMIN_KEY];
  expect((await runCli(args, { input, cwd: folder })).stdout).toContain('3 event types created');
  const read = ({ api }: typeof service) =>
    api.call('{ eventTypes { name description schema example deprecated restricted } }');
  expect(await read(plain)).toEqual((await read(service)).filter(({ restricted }: any) => !restricted));
});

test.each([
  { format: 'ENVELOPE', envelope: { id: null, data: 'object' } },
  { format: 'RAW' },
  { format: 'BATCH' },
  { format: 'CLOUDEVENTS' },
] as const)('a real delivery, and the example, fit the document: $format', async (defaults) => {
  const own = await startTestService({ publicCatalogue: true, webhooks: { defaults } });
  try {
    await saveType(own.api, INVOICE);
    const hook = await own.hook();
    await own.api.publish(hook.tenantId, { type: INVOICE.name, payload: INVOICE.example });
    const [{ body, headers }] = (await hook.received(1)) as any;
    const document: any = await (await fetch(own.url + PATHS[2])).json();
    const { example } = document.webhooks[INVOICE.name].post.requestBody.content[headers['content-type'].split(';')[0]];
    const bodies = [JSON.parse(body), example, JSON.parse(body.replace('BOOK', 'PEN'))];
    expect(bodies.map((one) => checkerOf(document, INVOICE.name)(one))).toEqual([true, true, false]);
  } finally {
    await own.stop();
  }
});
