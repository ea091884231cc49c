// An app that embeds the portal. Start Hookwright with HOOKWRIGHT_EMBED_ORIGINS=http://localhost:3000, and then:
//   HOOKWRIGHT_KEY=hwk_... node examples/portal/server.js
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';

const { HOOKWRIGHT_URL = 'http://127.0.0.1:4000', HOOKWRIGHT_KEY, PORT = 3000 } = process.env;
// A real app takes the tenant from its user's session, and never from the request's parameters.
const { TENANT = 'acme' } = process.env;

const FILES = {
  '/': ['text/html', new URL('index.html', import.meta.url)],
  '/page.js': ['text/javascript', new URL('page.js', import.meta.url)],
  '/hookwright-portal.js': ['text/javascript', new URL(import.meta.resolve('hookwright/portal'))],
};

async function createLink() {
  const response = await fetch(`${HOOKWRIGHT_URL}/v1/portal-links`, {
    method: 'POST',
    headers: { authorization: `Bearer ${HOOKWRIGHT_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify({ tenantId: TENANT, expiresIn: '15m' }),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()).url;
}

async function answer({ method, url }, response) {
  const [path] = url.split('?');
  if (method === 'POST' && path === '/portal-link') return response.end(await createLink());
  if (!FILES[path]) return response.writeHead(404).end();
  const [type, file] = FILES[path];
  response.setHeader('content-type', type).end(await readFile(file));
}

const server = createServer((request, response) =>
  answer(request, response).catch((error) => {
    console.error(error);
    response.writeHead(502).end();
  }),
);
server.listen(PORT, '127.0.0.1', () => console.log(`Open http://localhost:${server.address().port}`));
