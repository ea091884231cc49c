import { migration } from './migration.ts';

/** Saved policies, the versions of all policies, and how far retention has got. */
export const policies = migration(
  'Policies1798761600005',
  `
  alter table setting add policy_revision bigint not null default 0;

  create table policy (
    name text collate "C" primary key,
    written text not null
  );
  create trigger announce after insert or update or delete on policy
    for each row execute function announce_change('policy', 'name');

  create table policy_version (
    name text collate "C" not null,
    version integer not null,
    source text not null,
    written text not null,
    definition text not null,
    author text,
    author_key_id text,
    cause text not null,
    created_at timestamptz not null,
    primary key (name, version)
  );

  -- Retention has dealt with a webhook's deliveries, or a tenant's events, up to after_id, and has nothing to do there
  -- before next_at. Both hold for the lifetimes in keeps.
  create table webhook_sweep (
    id text collate "C" primary key references webhook on delete cascade,
    after_id text collate "C" not null default '',
    keeps text not null default '',
    next_at timestamptz not null default 'epoch'
  );
  create index on webhook_sweep (next_at);
  create table tenant_sweep (like webhook_sweep including all, foreign key (id) references tenant on delete cascade);

  -- Deliveries that a sweep passed because they were unfinished or had finished too lately, and when to look again.
  create table spared_delivery (
    id text collate "C" primary key,
    next_at timestamptz not null
  );
  create index on spared_delivery (next_at);

  create function wake_webhook_sweep() returns trigger language plpgsql as $$
  begin
    insert into hookwright.webhook_sweep (id) values (new.id) on conflict (id) do update set next_at = default;
    return null;
  end $$;

  create function wake_tenant_sweep() returns trigger language plpgsql as $$
  begin
    insert into hookwright.tenant_sweep (id) values (new.id) on conflict (id) do update set next_at = default;
    if tg_op = 'UPDATE' then
      update hookwright.webhook_sweep set next_at = default
      where id = any(array(select id from hookwright.webhook where tenant_id = new.id));
    end if;
    return null;
  end $$;

  create trigger wake_sweep after insert or update of policy_name on webhook
    for each row execute function wake_webhook_sweep();
  create trigger wake_sweep after insert or update of policy_name on tenant
    for each row execute function wake_tenant_sweep();

  create index on api_key (expires_at) where expires_at is not null;
  `,
);
