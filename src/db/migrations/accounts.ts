import { migration } from './migration.ts';

/** Settings, tenants, keys and webhooks, with the triggers that tell every process of a change to them. */
export const accounts = migration(
  'Accounts1798761600001',
  `
  create table setting (
    id boolean primary key default true check (id),
    key_fingerprint text not null,
    default_policy text,
    is_paused boolean not null default false
  );

  create sequence revision;

  create table tenant (
    id text collate "C" primary key,
    name text,
    contacts text[] not null default '{}',
    policy_name text,
    allow_networks text[] not null default '{}',
    max_concurrency integer,
    revision bigint not null default 0,
    created_at timestamptz not null default now()
  );

  create table api_key (
    id text collate "C" primary key,
    name text not null,
    token_hash bytea not null unique,
    scopes text[] not null,
    tenant_id text collate "C" references tenant on delete cascade,
    expires_at timestamptz,
    revoked_at timestamptz
  );
  create index on api_key (tenant_id);

  create table webhook (
    id text collate "C" primary key,
    tenant_id text collate "C" not null references tenant,
    url text not null,
    description text,
    subscribed_events text[] not null default '{*}',
    filter text,
    policy_name text,
    notify_emails text[] not null default '{}',
    max_concurrency integer,
    rate_per_second double precision,
    ordered boolean not null default false,
    format text not null default 'ENVELOPE',
    batch_size integer not null default 100,
    signer text,
    credentials bytea not null,
    health jsonb not null,
    backlog_seq bigint not null default 0,
    disabled_at timestamptz,
    disabled_by text,
    disabled_reason text,
    deleted_at timestamptz,
    revision bigint not null default 0,
    status text not null generated always as (
      case when deleted_at is not null then 'DELETED'
           when disabled_at is not null then 'DISABLED'
           when health->>'incident' is not null then 'FAILING'
           else 'ACTIVE' end
    ) stored
  ) with (fillfactor = 70);
  create index on webhook (tenant_id, id) where tenant_id is not null;
  create index on webhook (status, id) where status <> 'ACTIVE';

  create table audit_entry (
    id text collate "C" primary key,
    tenant_id text collate "C",
    key_id text not null,
    key_name text not null,
    action text not null,
    subject_id text collate "C",
    details text not null
  );
  create index on audit_entry (tenant_id, id);
  create index on audit_entry (subject_id, id);

  -- The first argument is the kind of change. The second, if given, names the column that says what changed.
  create function announce_change() returns trigger language plpgsql as $$
  begin
    perform pg_notify('hookwright_change',
      concat(tg_argv[0], ' ', to_jsonb(case when tg_op = 'DELETE' then old else new end) ->> tg_argv[1]));
    return null;
  end $$;

  create function next_revision() returns trigger language plpgsql as $$
  begin
    new.revision := nextval('hookwright.revision');
    return new;
  end $$;

  create function revise_tenant() returns trigger language plpgsql as $$
  begin
    update hookwright.tenant set revision = default where id = new.tenant_id;
    return null;
  end $$;

  create trigger announce after update on setting
    for each row execute function announce_change('setting');
  create trigger announce after update or delete on api_key
    for each row execute function announce_change('key', 'id');

  create trigger revise before update on tenant for each row execute function next_revision();
  create trigger announce after update of policy_name, allow_networks, max_concurrency on tenant
    for each row execute function announce_change('tenant', 'id');

  create trigger revise before update on webhook for each row execute function next_revision();
  create trigger revise_tenant
    after insert or update of url, subscribed_events, filter, policy_name, ordered, disabled_at, deleted_at on webhook
    for each row execute function revise_tenant();
  create trigger announce
    after insert or update of url, description, subscribed_events, filter, policy_name, notify_emails,
      max_concurrency, rate_per_second, ordered, format, batch_size, signer, credentials, disabled_at, disabled_by,
      deleted_at on webhook
    for each row execute function announce_change('webhook', 'id');
  create trigger announce_health after update on webhook
    for each row when (old.status <> new.status and old.status <> 'DISABLED' and new.status in ('ACTIVE', 'FAILING'))
    execute function announce_change('webhook', 'id');
  create trigger announce_target
    after update of url, policy_name, max_concurrency, rate_per_second, format, batch_size, signer, credentials,
      backlog_seq, disabled_at, deleted_at on webhook
    for each row execute function announce_change('target', 'id');
  `,
);
