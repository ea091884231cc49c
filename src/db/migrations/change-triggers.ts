import type { QueryRunner } from 'typeorm';

/**
 * What goes out of date when a column is set.
 * - routing: the routes that publishers cache for the tenant.
 * - sending: the copy of the row that a sender holds.
 * - display: what `webhookUpdated` last told its subscribers.
 */
type Effect = 'routing' | 'sending' | 'display';

/**
 * A column that is not listed has every effect, which is always correct. List one to spare needless reloads, above all
 * one that is written for each attempt. An edit here reaches a database with its next migration.
 */
const EFFECTS: Record<'webhook' | 'tenant', Record<string, Effect[]>> = {
  webhook: {
    id: [],
    tenant_id: [],
    url: ['routing', 'sending', 'display'],
    uid: ['display'],
    description: ['display'],
    metadata: ['display'],
    channels: ['routing', 'display'],
    subscribed_events: ['routing', 'display'],
    filter: ['routing', 'display'],
    policy_name: ['routing', 'sending', 'display'],
    notify_emails: ['display'],
    max_concurrency: ['sending', 'display'],
    rate_per_second: ['sending', 'display'],
    ordered: ['routing', 'display'],
    format: ['sending', 'display'],
    envelope: ['sending', 'display'],
    transform: ['sending', 'display'],
    batch_size: ['sending', 'display'],
    signer: ['sending', 'display'],
    credentials: ['sending', 'display'],
    // The trigger `announce_health` announces only those changes of health that change the status.
    health: [],
    status: [],
    unannounced_client_expiry: [],
    unannounced_ca_expiry: [],
    backlog_seq: ['sending'],
    disabled_at: ['routing', 'sending', 'display'],
    disabled_by: ['display'],
    disabled_reason: [],
    deleted_at: ['routing', 'sending', 'display'],
    revision: [],
  },
  // Any update of a tenant raises its revision, so routing needs no entry here.
  tenant: {
    id: [],
    name: [],
    contacts: [],
    withdrawal_id: [],
    policy_name: ['sending'],
    allow_networks: ['sending'],
    max_concurrency: ['sending'],
    revision: [],
    created_at: [],
    erasing_since: [],
  },
};

interface Trigger {
  table: keyof typeof EFFECTS;
  effect: Effect;
  name: string;
  on: 'update' | 'insert or update';
  call: string;
}

const TRIGGERS: Trigger[] = [
  { table: 'webhook', effect: 'routing', name: 'revise_tenant', on: 'insert or update', call: 'revise_tenant()' },
  {
    table: 'webhook',
    effect: 'sending',
    name: 'announce_target',
    on: 'update',
    call: `announce_change('target', 'id')`,
  },
  {
    table: 'webhook',
    effect: 'display',
    name: 'announce',
    on: 'insert or update',
    call: `announce_change('webhook', 'id')`,
  },
  { table: 'tenant', effect: 'sending', name: 'announce', on: 'update', call: `announce_change('tenant', 'id')` },
];

const COLUMNS = `
  select attname as name, coalesce(attnum = any(tgattr), false) as "isWatched"
  from pg_attribute left join pg_trigger on tgrelid = attrelid and tgname = $2
  where attrelid = $1::regclass and attnum > 0 and not attisdropped order by attnum`;

/**
 * Makes each trigger watch the columns that have its effect. A trigger names its columns, and does not compare rows, so
 * that Postgres skips it for other updates. One that is right already is left alone, since replacing it locks the table.
 */
export async function syncChangeTriggers(runner: QueryRunner): Promise<void> {
  for (const { table, effect, name, on, call } of TRIGGERS) {
    const columns = (await runner.query(COLUMNS, [table, name])) as { name: string; isWatched: boolean }[];
    const wanted = columns.filter((column) => EFFECTS[table][column.name]?.includes(effect) ?? true);
    if (columns.every((column) => column.isWatched === wanted.includes(column))) continue;
    await runner.query(`
      drop trigger if exists ${name} on ${table};
      create trigger ${name} after ${on} of ${wanted.map((column) => `"${column.name}"`).join()} on ${table}
        for each row execute function ${call}`);
  }
}
