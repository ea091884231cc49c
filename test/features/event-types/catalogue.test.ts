import { expect, test } from '@jest/globals';
import { startTestService, useService } from '../../support/service.ts';
import { eventually } from '../../support/until.ts';

const service = useService();

const save = (input: object, api = service.api) =>
  api.call(
    'mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name description example schema } }',
    {
      input,
    },
  );

const schema = JSON.stringify({ type: 'object', required: ['total'], properties: { total: { type: 'number' } } });

test('a schema is enforced at once, also on a batch, until its type is deleted', async () => {
  const { api } = service;
  const type = 'invoice.paid';
  await save({ name: ` ${type} `, schema: `\ufeff${schema}\r\n` });
  await expect(api.publish('shop', { type, payload: '{"total":"1"}' })).rejects.toMatchObject({
    code: 'BAD_USER_INPUT',
    message: expect.stringContaining('payload: does not fit the schema of invoice.paid: /total must be number'),
  });
  await expect(api.publishMany('shop', [{ type, payload: '{"total":1}' }, { type }])).rejects.toThrow(
    /inputs\[1\]\.payload.*required property 'total'/,
  );
  expect(await api.call('{ events(filter: { tenantId: "shop" }) { nodes { id } } }')).toEqual({ nodes: [] });
  await api.publish('shop', { type, payload: '{"total":1}' });

  await api.mutate('deleteEventType', { name: type }, 'name');
  await api.publish('shop', { type });
  await expect(api.mutate('deleteEventType', { name: type }, 'name')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('a field left out is kept, null clears it, and the example must fit the schema', async () => {
  const name = 'kept';
  await save({ name, description: 'Paid', example: '{"id": 9007199254740993}' });
  await expect(save({ name, schema })).rejects.toThrow(/^example: does not fit/);
  expect(await save({ name, description: null })).toEqual({
    name,
    description: null,
    example: '{"id": 9007199254740993}',
    schema: null,
  });
});

test("a tenant's key reads it but cannot change it", async () => {
  await save({ name: 'aaa.first' });
  const api = await service.api.withKey({ scopes: ['WEBHOOKS_WRITE'], tenantId: 'shop' });
  expect((await api.call('{ eventTypes { name } }'))[0]).toEqual({ name: 'aaa.first' });
  expect(await api.call('{ eventType(name: "absent") { name } }')).toBeNull();
  await expect(save({ name: 'mine' }, api)).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

test('another process knows a schema from its start, and hears of changes', async () => {
  await save({ name: 'before', schema });
  const other = await startTestService({ databaseUrl: service.databaseUrl }, { role: 'api' });
  try {
    await expect(other.api.publish('shop', { type: 'before' })).rejects.toThrow('does not fit');
    await save({ name: 'after', schema });
    await save({ name: 'before', schema: null });
    await eventually(() => other.api.publish('shop', { type: 'before' }));
    await expect(other.api.publish('shop', { type: 'after' })).rejects.toThrow('does not fit');
  } finally {
    await other.stop();
  }
});

const tuple = [{ type: 'string' }];
test.each([
  [{ $schema: 'http://json-schema.org/draft-04/schema#', minimum: 1, exclusiveMinimum: true }, 2, 1],
  [{ $schema: 'http://json-schema.org/draft-06/schema#', const: 1 }, 1, 2],
  [{ $schema: 'https://json-schema.org/draft-07/schema', items: tuple }, ['a', 1], [1]],
  [{ $schema: 'https://json-schema.org/draft/2019-09/schema', unevaluatedProperties: false }, {}, { a: 1 }],
  [{ $schema: 'https://json-schema.org/draft/2020-12/schema', prefixItems: tuple }, ['a', 1], [1]],
  [
    { $id: 'https://example.com/same', $ref: '#/$defs/mail', $defs: { mail: { format: 'email' } } },
    'a@example.com',
    'a',
  ],
  [
    { $id: 'https://example.com/same', type: 'string', nullable: true, format: 'custom', 'x-owner': 'billing' },
    null,
    1,
  ],
  [{ pattern: '^[a-z\\_]+$' }, 'a_b', 'A'],
  [{ multipleOf: 0.01 }, 19.99, 19.995],
  [{ required: ['constructor'] }, { constructor: 1 }, {}],
])('the schema %j works', async (given, good, bad) => {
  const input = { name: 'drafts', schema: JSON.stringify(given) };
  await save({ ...input, example: JSON.stringify(good) });
  await expect(save({ ...input, example: JSON.stringify(bad) })).rejects.toThrow(/^example: does not fit/);
});

test('a reference to elsewhere is refused, and not fetched', async () => {
  const endpoint = service.receiver.endpoint();
  const remote = JSON.stringify({ $ref: endpoint.url });
  await expect(save({ name: 'remote', schema: remote })).rejects.toThrow('Nothing is fetched');
  expect(endpoint.requests).toEqual([]);
});

test.each([
  [{ name: 'invoice.*' }, /^name: /],
  [{ name: 'hookwright.mine' }, /^name: /],
  [{ schema: '{' }, /^schema: is not JSON/],
  [{ schema: 'null' }, /^schema: /],
  [{ schema: '{"type":"text"}' }, /^schema: .*\/type must be/],
  [{ schema: '{"pattern":"("}' }, /^schema: .*regular expression/],
  [{ schema: '{"$async":true}' }, /^schema: .*\$async/],
  [{ schema: '{"$schema":"http://json-schema.org/draft-03/schema#"}' }, /^schema: .*2020-12/],
])('%j is refused', async (input, message) => {
  await expect(save({ name: 'bad', ...input })).rejects.toThrow(message);
});
