import { expect, test } from '@jest/globals';
import { syncChangeTriggers } from '../../src/db/migrations/change-triggers.ts';
import { readSubscribers } from '../../src/queue/sql/read-routes.ts';
import { useService } from '../support/service.ts';

const service = useService();

/** The columns whose update fires the trigger. */
async function watchedBy(table: string, trigger: string): Promise<string[]> {
  const rows = await service.deps.db.query<{ name: string }>(
    `select attname as name from pg_trigger join pg_attribute on attrelid = tgrelid and attnum = any(tgattr)
     where tgrelid = $1::regclass and tgname = $2 order by attnum`,
    [table, trigger],
  );
  return rows.map(({ name }) => name);
}

function runMigration(sql: string): Promise<unknown> {
  return service.deps.db.transaction(async ({ orm, query }) => {
    await query(sql);
    await syncChangeTriggers(orm.queryRunner!);
  });
}

test.each([
  ['webhook', 'revise_tenant', 'url subscribed_events filter policy_name ordered disabled_at deleted_at'],
  [
    'webhook',
    'announce_target',
    'url policy_name max_concurrency rate_per_second format batch_size signer credentials backlog_seq disabled_at deleted_at',
  ],
  [
    'webhook',
    'announce',
    'url description subscribed_events filter policy_name notify_emails max_concurrency rate_per_second ordered format batch_size signer credentials disabled_at disabled_by deleted_at',
  ],
  ['tenant', 'announce', 'policy_name allow_networks max_concurrency'],
])("%s's trigger %s keeps its columns, and takes in one that a migration adds", async (table, trigger, columns) => {
  const before = await watchedBy(table, trigger);
  expect(before).toEqual(expect.arrayContaining(columns.split(' ')));
  expect(before.filter((name) => ['health', 'status', 'revision', 'name'].includes(name))).toEqual([]);

  await runMigration(`alter table ${table} add colour text`);
  expect(await watchedBy(table, trigger)).toEqual([...before, 'colour']);
  await runMigration(`alter table ${table} drop colour cascade`);
  expect(await watchedBy(table, trigger)).toEqual(before);
});

test('setting a new column revises the tenant, and tells senders and subscribers', async () => {
  const { db, listener } = service.deps;
  const { id, tenantId } = await service.hook();
  await runMigration('alter table webhook add shade text');
  const revision = () => db.query('select revision from tenant where id = $1', [tenantId]);
  const before = await revision();
  await listener.query('select');
  const heard: string[] = [];
  for (const kind of ['target', 'webhook'] as const) listener.once(kind, (one: string) => heard.push(`${kind} ${one}`));

  await db.query(`update webhook set shade = 'red' where id = $1`, [id]);
  await listener.query('select');
  expect(heard.sort()).toEqual([`target ${id}`, `webhook ${id}`]);
  expect(await revision()).not.toEqual(before);
});

test('every changeable column that routing caches revises the tenant', async () => {
  const { tenantId } = await service.hook();
  const [subscriber] = await readSubscribers(service.deps.db, [tenantId]);
  const columns = Object.keys(subscriber!)
    .filter((field) => !['id', 'tenantId'].includes(field))
    .map((field) => (field === 'patterns' ? 'subscribed_events' : field.replace(/[A-Z]/g, '_$&').toLowerCase()));
  expect(await watchedBy('webhook', 'revise_tenant')).toEqual(expect.arrayContaining(columns));
});
