import { describe, expect, test } from '@jest/globals';
import { query } from '../../support/database.ts';
import { useService } from '../../support/service.ts';

const service = useService();

const save = (input: object) =>
  service.api.call('mutation ($input: SaveEventTypeInput!) { saveEventType(input: $input) { name } }', { input });
const publish = (type: string, value: unknown) => service.api.publish('shop', { type, payload: JSON.stringify(value) });

describe('schemas', () => {
  test('a pattern with nested repeats answers for a name of any length', async () => {
    await save({ name: 'named', schema: JSON.stringify({ pattern: '^([A-Za-z]+ ?)+$' }) });
    for (const length of [60, 1_000_000]) {
      await publish('named', 'a'.repeat(length));
      await expect(publish('named', `${'a'.repeat(length)}é`)).rejects.toThrow(/^payload: .* must match pattern/);
    }
  });

  test('uniqueItems holds for a megabyte of objects', async () => {
    await save({ name: 'unique', schema: '{"uniqueItems": true}' });
    const items = Array.from({ length: 75_000 }, (_, id) => ({ id }));
    await publish('unique', items);
    await expect(publish('unique', [...items, { id: 7 }])).rejects.toThrow('items ## 7 and 75000');
  });

  test('a stored schema that would be refused today works, under a time limit, and lets its type be edited', async () => {
    const schema = JSON.stringify({ pattern: '^(?!b)(\\w+)+$', requried: [] });
    await expect(save({ name: 'old', schema })).rejects.toThrow(/^schema: cannot be used: "requried"/);
    await save({ name: 'old' });
    await query(service.databaseUrl, `update hookwright.event_type set schema = '${schema}' where name = 'old'`);
    await save({ name: 'old', schema, description: 'Edited', example: '"a"' });
    await publish('old', 'abc');
    await expect(publish('old', 'bc')).rejects.toThrow('must match pattern');
    await expect(publish('old', `${'a'.repeat(60)}!`)).rejects.toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringMatching(/^payload: could not be checked within 5 s/),
    });
  });
});

describe('a list in one entry of subscribedEvents', () => {
  test.each(['a.b,c.d', 'a.b;c.d', 'a.*|c.*', '"a.b"', "'a.b'", '[a.b]', 'a.{b,c}', 'a.b,'])(
    '%s is refused',
    async (entry) => {
      const refusal = /^subscribedEvents: .* looks like a list/;
      await expect(service.hook(200, { subscribedEvents: ['fine', entry] })).rejects.toThrow(refusal);
      const hook = await service.hook(200);
      await expect(service.api.updateWebhook(hook.id, { subscribedEvents: [entry] })).rejects.toThrow(refusal);
    },
  );

  test('passes if the catalogue has such a type, and can be saved back after that has gone', async () => {
    await save({ name: 'odd,name' });
    const hook = await service.hook(200, { subscribedEvents: ['odd,name', 'odd,*'] });
    await service.api.mutate('deleteEventType', { name: 'odd,name' }, 'name');
    const subscribedEvents = ['odd,name', 'other'];
    expect(await service.api.updateWebhook(hook.id, { subscribedEvents }, 'subscribedEvents')).toEqual({
      subscribedEvents,
    });
  });
});
