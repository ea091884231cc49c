import { createHash, randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { OUTBOX_SQL } from '../../../src/db/migrations/outbox-schema.ts';
import { Event } from '../../../src/entities/event.ts';
import { publish, type OutboxEvent } from '../../../src/outbox/index.ts';
import { deferEvents } from '../../../src/queue/index.ts';
import { createDatabase, query } from '../../support/database.ts';
import { runCli } from '../../support/process.ts';
import { startTestService, type TestService } from '../../support/service.ts';
import { until } from '../../support/until.ts';
import { eventOf, refusedOf } from './support.ts';

const [owner, app, stranger, relay] = ['owner', 'App', 'stranger', 'relay'].map(
  (name) => name + randomBytes(4).toString('hex'),
);
const traceparent = `00-${'1a'.repeat(16)}-${'2b'.repeat(8)}-01`;

let shop: Awaited<ReturnType<typeof createDatabase>>;
let service: TestService;

const as = (role: string) => shop.url.replace(/\/\/[^@]*@/, `//${role}:password@`);
const commit = (url: string, event: Partial<OutboxEvent>) =>
  publish({ query: (text, values) => query(url, text, values) }, { type: 'a', payload: {}, ...event });
const stored = (id: string) => until(() => service.deps.db.orm.findOneBy(Event, { id }));

beforeAll(async () => {
  shop = await createDatabase();
  for (const role of [owner, app, stranger]) await query(shop.url, `create role "${role}" login password 'password'`);
  await query(shop.url, `create schema hookwright authorization ${owner}`);
  await query(
    as(owner),
    `${OUTBOX_SQL}
     grant usage on schema hookwright to "${app}", ${stranger};
     grant execute on function hookwright.publish to "${app}"`,
  );
  service = await startTestService({ outboxUrls: [shop.url] });
});

afterAll(async () => {
  await service?.stop();
  await shop.drop();
});

test('the released migration runs the SQL that it always ran', () => {
  const hash = createHash('sha256').update(OUTBOX_SQL).digest('hex');
  expect(hash).toBe('ff09c118450f56a51ea2172eada9d656901a03f49360a259a06a85415fd7783c');
});

test('an outbox of the first version is relayed, and its upgrade keeps owner, grants and calls', async () => {
  const plain = { messageId: null, channels: [], traceparent: null };
  expect(await stored(await commit(as(app), plain))).toMatchObject(plain);
  await expect(commit(as(app), { messageId: 'm' })).rejects.toMatchObject({ code: '42883' });
  await query(shop.url, `create view bound as select hookwright.publish('a', '{}') as id`);

  for (let run = 0; run < 2; run++) {
    const result = await runCli(['outbox', 'install', '--database-url', shop.url, '--relay-role', relay]);
    expect(result).toMatchObject({ code: 0, stderr: '' });
  }
  const fields = { messageId: 'm', channels: ['eu', 'a,"b"'], traceparent };
  expect(await stored(await commit(as(app), fields))).toMatchObject(fields);
  for (const call of [
    `'a', '{}'`,
    `'a', '{}', 't', 'k', 'o'`,
    `'a', '{}', ordering_key => 'o'`,
    `'a', '{}', channels => array['eu']`,
  ]) {
    await stored((await query(as(app), `select hookwright.publish(${call}) as id`))[0].id);
  }
  await stored((await query(shop.url, 'table bound'))[0].id);
  await expect(commit(as(stranger), {})).rejects.toThrow('permission denied for function');
  const functions = await query(
    shop.url,
    `select proowner::regrole::text as owner from pg_proc where proname = 'publish'`,
  );
  expect(functions).toEqual([{ owner }]);
});

test.each([
  [`message_id => ''`, 'message_id: must be'],
  [`message_id => 'a.b'`, 'message_id: must be'],
  [`message_id => e'a\\n'`, 'message_id: must be'],
  [`message_id => repeat('a', 256)`, 'message_id: must be'],
  [`channels => array['']`, 'channels: must be'],
  [`channels => array['a', null]`, 'channels: must be'],
  [`channels => array[['a'], ['b']]`, 'channels: must be'],
  [`channels => array[repeat('a', 256)]`, 'channels: must be'],
  [`channels => array_fill('a'::text, array[11])`, 'channels: must be'],
])('%s is refused at once', async (argument, message) => {
  await expect(query(service.databaseUrl, `select hookwright.publish('a', '{}', ${argument})`)).rejects.toThrow(
    message,
  );
});

test.each(['nonsense', `${traceparent}0`, '\0'])('the traceparent %j is ignored', async (text) => {
  expect((await stored(await commit(service.databaseUrl, { traceparent: text }))).traceparent).toBeNull();
});

test("a message id that was used leads to the first event, or refuses the row if it is another's", async () => {
  const event = { tenantId: 'repeats', messageId: 'm' };
  const first = await commit(service.databaseUrl, event);
  const repeat = await commit(service.databaseUrl, event);
  const other = await commit(service.databaseUrl, { ...event, payload: [] });
  const refused = await until(async () => (await refusedOf(service.api, 'repeats'))[0]);
  expect(refused).toMatchObject({ id: other, reason: expect.stringContaining('messageId: "m" was used') });
  expect((await eventOf(service.api, repeat)).id).toBe(first);
});

test('a refused row keeps its fields until it is queued again', async () => {
  const fields = { tenantId: 'refused', type: 'strict', messageId: 'r', channels: ['eu'], traceparent };
  await service.api.call(
    'mutation { saveEventType(input: { name: "strict", schema: "{\\"type\\":\\"array\\"}" }) { name } }',
  );
  const id = await commit(service.databaseUrl, fields);
  const list = '{ refusedEvents(filter: { messageId: "r" }) { nodes { id messageId channels } } }';
  expect(await until(async () => (await service.api.call(list)).nodes[0])).toEqual({
    id,
    messageId: 'r',
    channels: ['eu'],
  });
  await service.api.call('mutation { saveEventType(input: { name: "strict", schema: null }) { name } }');
  await service.api.mutate('requeueRefusedEvent', { id });
  expect(await stored(id)).toMatchObject(fields);
});

test.each([true, false])('a deferred row keeps its fields (checked: %s)', async (isChecked) => {
  const id = service.deps.ids.next('evt');
  const fields = {
    id,
    tenantId: 'slow',
    type: 'a',
    idempotencyKey: null,
    orderingKey: 'o',
    messageId: id,
    channels: ['eu'],
    traceparent,
  };
  await deferEvents(service.deps.hot, [{ ...fields, payload: '{}', isChecked }]);
  expect(await stored(id)).toMatchObject(fields);
});
