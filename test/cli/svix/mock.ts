import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export const TOKEN = 'testsk_for-the-mock';
const PAGE_SIZE = 2;

type Routes = Record<string, object | number>;
export type Endpoint = { id: string; below?: Routes } & Record<string, unknown>;

/**
 * The routes of Svix's API that the import reads, with short pages. `routes` holds, by path, a list to page through,
 * an object to answer with, or a status. Any other path is 404, as the hosted features are on the open-source server.
 */
export async function startSvix(routes: Routes) {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://svix');
    const send = (status: number, body: object = { code: 'error', detail: '' }, headers = {}) =>
      void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return send(401);
    if (request.method !== 'GET') return send(405);
    if (mock.rateLimited > 0) return (mock.rateLimited--, send(429, undefined, { 'retry-after': '0' }));
    const found = routes[pathname.replace('/api/v1/', '')] ?? 404;
    if (typeof found === 'number') return send(found);
    if (!Array.isArray(found)) return send(200, found);
    const end = Number(searchParams.get('iterator')) + PAGE_SIZE;
    const hidden = searchParams.get('with_content') === 'true' ? {} : { schemas: undefined };
    const data = found.slice(end - PAGE_SIZE, end).map((item) => ({ ...item, ...hidden }));
    send(200, { data, iterator: data.length > 0 ? String(end) : null, done: end >= found.length });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const mock = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    routes,
    /** How many of the next requests get 429. */
    rateLimited: 0,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return mock;
}

export const SECRET = `whsec_${Buffer.from('twenty-four bytes of key').toString('base64')}`;

/** The routes of one application. An endpoint's `below` holds what differs in the routes under it. */
export function endpointsOf(appId: string, endpoints: Endpoint[]): Routes {
  const list = `app/${appId}/endpoint`;
  const routes: Routes = {
    [list]: endpoints.map((each) => ({ description: '', metadata: {}, ...each, below: undefined })),
  };
  for (const { id, below } of endpoints) {
    const parts = { secret: { key: SECRET }, headers: { headers: {}, sensitive: [] }, ...below };
    for (const [name, answer] of Object.entries(parts)) routes[`${list}/${id}/${name}`] = answer;
  }
  return routes;
}
