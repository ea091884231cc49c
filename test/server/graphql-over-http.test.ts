import { expect, test } from '@jest/globals';
import { auditServer } from 'graphql-http';
import { ADMIN_KEY } from '../support/keys.ts';
import { useService } from '../support/service.ts';

const service = useService();
const authorization = `Bearer ${ADMIN_KEY}`;

function get(parameters: Record<string, string>, headers: Record<string, string> = { authorization }) {
  return fetch(`${service.url}/graphql?${new URLSearchParams(parameters).toString()}`, { headers });
}

test('every audit of graphql-http passes', async () => {
  const results = await auditServer({
    url: `${service.url}/graphql`,
    fetchFn: (url: string, init?: RequestInit) => fetch(url, { ...init, headers: { ...init?.headers, authorization } }),
  });
  expect(results.length).toBeGreaterThanOrEqual(60);
  expect(results.filter(({ status }) => status !== 'ok').map(({ name }) => name)).toEqual([]);
});

test('a query is answered over GET, and not to be cached', async () => {
  const id = await service.api.publish('acme');
  const response = await get({
    query: 'query ($id: ID!) { event(id: $id) { id } }',
    variables: JSON.stringify({ id }),
  });
  expect(await response.json()).toEqual({ data: { event: { id } } });
  expect(response.headers.get('cache-control')).toBe('no-store');
});

test('GET needs a key, keeps to the limits, and changes nothing', async () => {
  expect((await get({ query: '{ me { id } }' }, {})).status).toBe(401);
  const aliases = Array.from({ length: 101 }, (_, n) => `a${n}: id`).join();
  expect(await (await get({ query: `{ me { ${aliases} } }` })).text()).toContain('LIMIT_EXCEEDED');
  expect((await get({ query: 'mutation { pauseSending { isPaused } }' })).status).toBe(405);
  expect(await service.api.call('{ settings { isPaused } }')).toEqual({ isPaused: false });
});
