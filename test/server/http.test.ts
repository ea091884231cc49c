import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import {
  buildSchema,
  getIntrospectionQuery,
  isEnumType,
  isIntrospectionType,
  isSpecifiedScalarType,
  printSchema,
} from 'graphql';
import { schema } from '../../src/resolvers/index.ts';
import { ADMIN_KEY } from '../support/keys.ts';
import { startTestService, useService } from '../support/service.ts';
import { until } from '../support/until.ts';

const service = useService();

async function post(body: string | Buffer, headers = {}) {
  const response = await fetch(`${service.url}/graphql`, {
    method: 'POST',
    headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json', ...headers },
    body,
  });
  const { data, errors } = await response.json();
  return { status: response.status, data, code: errors?.[0].extensions.code, message: errors?.[0].message };
}

const ME = '{"query":"{ me { name } }"}';

test('schema.graphql is current; `npm run schema` writes it', async () => {
  expect(await readFile('schema.graphql', 'utf8')).toBe(`${printSchema(schema)}\n`);
});

test('everything in the schema has a description', () => {
  const types = Object.values(buildSchema(printSchema(schema)).getTypeMap()).filter(
    (type) => !isIntrospectionType(type) && !isSpecifiedScalarType(type),
  );
  const parts = types.flatMap((type) => {
    const members = isEnumType(type) ? type.getValues() : 'getFields' in type ? Object.values(type.getFields()) : [];
    return [type, ...members, ...members.flatMap((member) => member.args ?? [])];
  });
  expect(parts.filter(({ description }) => !description).map(({ name }) => name)).toEqual([]);
});

test('introspection works with a key', async () => {
  expect((await service.api.call(getIntrospectionQuery())).queryType.name).toBe('Query');
});

test.each([
  ['a byte order mark', `\ufeff${ME}`, {}],
  ['a charset', ME, { 'content-type': 'application/json; charset=UTF-8' }],
  ['a key with odd spacing and case', ME, { authorization: `bearer   ${ADMIN_KEY}` }],
])('a request with %s is read as a clean one', async (_, body, headers) => {
  expect(await post(body, headers)).toMatchObject({ status: 200, data: { me: { name: 'HOOKWRIGHT_ADMIN_KEY' } } });
});

test.each([
  ['no key', ME, { authorization: '' }, 401, 'Authorization: Bearer'],
  ['a key without its scheme', ME, { authorization: ADMIN_KEY }, 401, 'Authorization: Bearer'],
  ['a form', 'query=1', { 'content-type': 'application/x-www-form-urlencoded' }, 415, 'application/json'],
  ['broken JSON', '{"query":', {}, 400, 'not JSON'],
  ['Latin-1', Buffer.from('{"query":"{ event(id: \\"é\\") { id } }"}', 'latin1'), {}, 400, 'UTF-8'],
  ['no query', '{"variables":{}}', {}, 400, 'query'],
  ['bad syntax', '{"query":"{ me { "}', {}, 400, 'Syntax Error'],
  ['an unknown field', '{"query":"{ me { nam } }"}', {}, 400, 'Did you mean "name"'],
  ['a subscription', '{"query":"subscription { webhookUpdated { id } }"}', {}, 400, 'graphql-ws'],
])('a request with %s is told the cause', async (_, body, headers, status, cause) => {
  expect(await post(body, headers)).toMatchObject({
    status,
    code: expect.any(String),
    message: expect.stringContaining(cause),
  });
});

test('an unforeseen fault is logged, and its text is not shown', async () => {
  await service.deps.db.query('alter table audit_entry rename to gone');
  const { errors } = await service.api.request('{ auditLog { nodes { id } } }');
  await service.deps.db.query('alter table gone rename to audit_entry');
  expect(errors).toMatchObject([{ extensions: { code: 'INTERNAL_SERVER_ERROR' } }]);
  expect(JSON.stringify(errors)).not.toContain('audit_entry');
  expect(service.logLines.join()).toContain('audit_entry');
});

test('a worker answers for its health and serves no API', async () => {
  const worker = await startTestService({ databaseUrl: service.databaseUrl }, { role: 'worker' });
  const statuses = await Promise.all(
    ['healthz', 'readyz'].map(async (path) => (await fetch(`${worker.url}/${path}`)).status),
  );
  const { status } = await worker.api.request('{ me { id } }');
  await worker.stop();
  expect([...statuses, status]).toEqual([200, 200, 404]);
});

test('stopping lets a call finish, and then does not wait for its caller to hang up', async () => {
  const other = await startTestService({ databaseUrl: service.databaseUrl });
  const body = '{"query":"{ me { name } }"}';
  const socket = connect(Number(new URL(other.url).port), '127.0.0.1');
  const head = `POST /graphql HTTP/1.1\r\nhost: a\r\nauthorization: Bearer ${ADMIN_KEY}\r\ncontent-type: application/json`;
  socket.write(`${head}\r\ncontent-length: ${body.length}\r\nexpect: 100-continue\r\n\r\n`);
  await once(socket, 'data');
  const answer = text(socket);
  const stopped = other.stop();
  await until(() => fetch(`${other.url}/healthz`).then(({ ok }) => !ok, Boolean));
  socket.write(body);
  await stopped;
  expect(await answer).toContain('HOOKWRIGHT_ADMIN_KEY');
});

test('stopping does not wait for a connection that has never sent anything', async () => {
  const other = await startTestService({ databaseUrl: service.databaseUrl });
  const socket = connect(Number(new URL(other.url).port), '127.0.0.1');
  await once(socket, 'connect');
  await fetch(`${other.url}/healthz`);
  const answer = text(socket);
  await other.stop();
  expect(await answer).toBe('');
});
