import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { fastify, type FastifyInstance } from 'fastify';
import { serveDashboard } from '../../../src/server/dashboard.ts';

let folder: string;
let app: FastifyInstance;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'hookwright-pages-'));
  app = fastify();
  await serveDashboard(
    app,
    { embedOrigins: ['https://app.example.com'], portal: { scheme: 'auto', hide: [] } },
    folder,
  );
});
afterEach(() => rm(folder, { recursive: true }));

const visit = (url: string) => app.inject({ url, headers: { accept: 'text/html' } });
const build = () => writeFile(join(folder, 'index.html'), '<base href="/" /><meta nonce="STYLE_NONCE" />');

test('without built files the page says how to build them, and works once they are there', async () => {
  expect(await visit('/')).toMatchObject({ statusCode: 503, body: expect.stringContaining('npm run build') });
  await build();
  expect((await visit('/')).statusCode).toBe(200);
});

test('a deep link gets the app, with a way back to its root and a fresh nonce', async () => {
  await build();
  const [first, second] = [await visit('/webhooks/whk_1?from=a/b'), await visit('/webhooks/whk_1')];
  const nonce = /'nonce-(.+?)'/.exec(String(first.headers['content-security-policy']))![1];
  expect(first.body).toBe(`<base href="./../" /><meta nonce="${nonce}" />`);
  expect(second.body).not.toContain(nonce);
});

test.each([
  ['/portal', 'https://app.example.com'],
  ['/portal/webhooks/whk_1', 'https://app.example.com'],
  ['/', `'none'`],
  ['/portals', `'none'`],
  ['/keys', `'none'`],
])('%s may be framed by %s', async (url, origins) => {
  await build();
  const policy = String((await visit(url)).headers['content-security-policy']);
  expect(policy.split('; ')).toContain(`frame-ancestors ${origins}`);
  expect(policy).not.toContain('unsafe');
});

test("only the portal's page has the brand, as text, and may load its logo and font", async () => {
  const portal = {
    name: '"><b>$&',
    logo: 'https://cdn.example.com/a.png',
    fontUrl: 'https://fonts.example.com/a.woff2',
  };
  app = fastify();
  await serveDashboard(app, { embedOrigins: [], portal: { ...portal, scheme: 'auto', hide: [] } }, folder);
  await writeFile(join(folder, 'index.html'), '<meta name="portal" />');
  const [branded, plain] = [await visit('/portal'), await visit('/')];
  expect(branded.body).toContain('&quot;&gt;&lt;b&gt;$&amp;');
  expect(String(branded.headers['content-security-policy']).split('; ')).toEqual(
    expect.arrayContaining([`img-src 'self' data: https://cdn.example.com`, 'font-src https://fonts.example.com']),
  );
  expect(plain.body + plain.headers['content-security-policy']).not.toContain('example.com');
});

test('assets are cached for good; a missing one and a mistyped route are 404', async () => {
  await build();
  await mkdir(join(folder, 'assets'));
  await writeFile(join(folder, 'assets/app-1.js'), '');
  expect((await app.inject('/assets/app-1.js')).headers['cache-control']).toContain('immutable');
  for (const url of ['/assets/app-2.js', '/health']) expect((await app.inject(url)).statusCode).toBe(404);
});
