import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { receiver, sender } from './support.ts';

test('path, body and headers arrive unchanged, and a custom header replaces ours', async () => {
  let seen;
  const { url } = await receiver(async (request, response) => {
    seen = { path: request.url, body: String(await buffer(request)), ...request.headersDistinct };
    response.end();
  });
  await sender()(`${url}a?sp=%2Frun&sig=a%2Bb`, { headers: { 'User-Agent': 'theirs', AUTHORIZATION: 'x' } });
  expect(JSON.parse(JSON.stringify(seen))).toMatchObject({
    path: '/a?sp=%2Frun&sig=a%2Bb',
    body: '{"a": 1.0}',
    'user-agent': ['theirs'],
    'content-type': ['application/json'],
    authorization: ['x'],
  });
});

test('custom headers keep their case, and Accept is sent unless there is a custom one', async () => {
  const seen = [];
  const { url } = await receiver((request, response) => (seen.push(request.rawHeaders.join('|')), response.end()));
  await sender()(url, { headers: { 'X-API-Key': 'k' } });
  await sender()(url, { headers: { ACCEPT: 'text/plain' } });
  expect(seen[0]).toContain('|X-API-Key|k|accept|*/*');
  expect(seen[1].match(/accept\|[^|]*/gi)).toEqual(['ACCEPT|text/plain']);
});
