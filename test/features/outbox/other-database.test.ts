import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { publish, type OutboxEvent } from '../../../src/outbox/index.ts';
import { createDatabase, query } from '../../support/database.ts';
import { runCli } from '../../support/process.ts';
import { startTestService, type TestService } from '../../support/service.ts';
import { eventually, until } from '../../support/until.ts';
import { eventOf, idsOf, refusedOf } from './support.ts';

const PASSWORD = 'not-for-the-log';
const [appRole, otherRole, relayRole] = ['App', 'other', 'relay'].map((name) => name + randomBytes(4).toString('hex'));

let shop: Awaited<ReturnType<typeof createDatabase>>;
let empty: typeof shop;
let service: TestService;
let relayUrl: string;

/** The shop's URL with another role, and perhaps another database. */
function as(role: string, url = shop.url) {
  return url.replace(/\/\/[^@]*@/, `//${role}:${PASSWORD}@`);
}

const install = (...args: string[]) => runCli(['outbox', 'install', '--relay-role', relayRole, ...args]);
const commit = (event: Partial<OutboxEvent>, url = as(appRole)) =>
  publish({ query: (text, values) => query(url, text, values) }, { type: 'order.paid', payload: {}, ...event });
const drained = () =>
  eventually(async () => expect(await query(shop.url, 'select from hookwright.outbox')).toEqual([]));
const logged = (text: string) => until(() => service.logLines.find((line) => line.includes(text)));

beforeAll(async () => {
  [shop, empty] = [await createDatabase(), await createDatabase()];
  for (const role of [appRole, otherRole]) await query(shop.url, `create role "${role}" login password '${PASSWORD}'`);
  const { stdout, stderr } = await install('--database-url', shop.url, '--app-role', appRole, '--json');
  expect(stderr).toBe('');
  ({ relayUrl } = JSON.parse(stdout));
  const absent = as(otherRole, shop.url.replace(/test_\w+/, 'absent'));
  service = await startTestService({ outboxUrls: [absent, as(otherRole, empty.url), relayUrl] });
});

afterAll(async () => {
  await service?.stop();
  await Promise.all([shop.drop(), empty.drop()]);
});

test('rows are delivered although other outboxes are away, and the log says why without a password', async () => {
  const hook = await service.hook();
  const id = await commit({ tenantId: hook.tenantId });
  expect(idsOf(await hook.received(1))).toEqual([id]);
  await logged('does not exist');
  await logged('hookwright outbox install');
  expect(service.logLines.join()).not.toContain(PASSWORD);
  await drained();
});

test('an outbox that is installed later, from the printed SQL, is picked up', async () => {
  const { stdout } = await runCli(['outbox', 'install', '--print', '--relay-role', otherRole]);
  await query(empty.url, stdout);
  const id = await commit({}, empty.url);
  await until(() => eventOf(service.api, id));
});

test('each role can do its own part and nothing else', async () => {
  const denied = (url: string, text: string) => expect(query(url, text)).rejects.toThrow('permission denied');
  await query(shop.url, `grant usage on schema hookwright to "${otherRole}"`);
  await denied(as(otherRole), `select hookwright.publish('a', '{}')`);
  await denied(relayUrl, `select hookwright.publish('a', '{}')`);
  await denied(relayUrl, `update hookwright.outbox set type = 'b'`);
  await denied(as(appRole), 'select from hookwright.outbox');
  await denied(as(appRole), 'delete from hookwright.outbox_cursor');
  const settings = await query(shop.url, `select proconfig from pg_proc where proname = 'publish'`);
  expect(settings).toEqual([{ proconfig: ['search_path=pg_catalog, pg_temp'] }]);
});

test('rows that were imported but not deleted are not imported again, even if the service has let them go', async () => {
  const hook = await service.hook();
  const { tenantId } = hook;
  await query(shop.url, `revoke delete on hookwright.outbox from ${relayRole}`);
  const id = await commit({ tenantId });
  const tooDeep = await commit({ tenantId, payload: '['.repeat(200) + ']'.repeat(200) });
  await until(async () => (await refusedOf(service.api, tenantId)).length);
  await service.api.mutate('discardRefusedEvent', { id: tooDeep });
  await logged('permission denied for table outbox');

  // Installing again restores the grant, and keeps the rows and the role's password.
  expect(await install('--database-url', shop.url)).toMatchObject({ code: 0, stderr: '' });
  const next = await commit({ tenantId });
  await drained();
  expect((await service.api.deliveries({ tenantId }, 'eventId')).map(({ eventId }) => eventId)).toEqual([id, next]);
  expect(await refusedOf(service.api, tenantId)).toEqual([]);
});

test('a row that a restored backup brings back is passed over, and so is a lost connection', async () => {
  const { tenantId } = await service.hook();
  const id = await commit({ tenantId });
  await drained();
  await query(shop.url, 'select pg_terminate_backend(pid) from pg_stat_activity where usename = $1', [relayRole]);
  const again = `insert into hookwright.outbox (id, tenant_id, type, payload) values ($1, $2, 'order.paid', '{}')`;
  await query(shop.url, again, [id, tenantId]);
  await drained();
  expect(await service.api.deliveries({ tenantId }, 'id')).toHaveLength(1);
});

test('an install that fails says why, shows no password and leaves nothing', async () => {
  const fresh = await createDatabase();
  try {
    const { code, stderr } = await install('--database-url', fresh.url, '--app-role', 'nobody');
    expect([code, stderr]).toEqual([1, expect.stringContaining('role "nobody" does not exist')]);
    expect(stderr).not.toContain(fresh.url.split('@')[0]);
    expect(await query(fresh.url, `select from pg_namespace where nspname = 'hookwright'`)).toEqual([]);
    expect(await install('--database-url', fresh.url, '--app-role', 'public')).toMatchObject({ code: 2 });
  } finally {
    await fresh.drop();
  }
});
