import { migration } from './migration.ts';

/** Event types that are deprecated, or only for the tenants to which they are granted. */
export const restrictedTypes = migration(
  'RestrictedTypes1798848000017',
  String.raw`
  alter table event_type
    add restricted boolean not null default false,
    add deprecated boolean not null default false;
  create index event_type_restricted on event_type (name) where restricted;

  alter table tenant add granted_events text[] not null default '{}';

  -- Set with a change that may withhold a type, and cleared once the waiting deliveries that it concerns are halted.
  alter table tenant add withdrawal_id uuid;
  create index tenant_withdrawing on tenant (withdrawal_id) where withdrawal_id is not null;
  alter table event_type add withdrawal_id uuid;
  create index event_type_withdrawing on event_type (withdrawal_id) where withdrawal_id is not null;

  create function is_granted(tenant_id text, type text) returns boolean language plpgsql stable as $$
  begin
    return exists (
      select from hookwright.tenant, unnest(granted_events) pattern
      where id = tenant_id collate "C" and case
        when strpos(pattern, '*') = 0 then type collate "C" = pattern
        else type collate "C" like replace(regexp_replace(pattern, '[\\%_]', '\\\&', 'g'), '*', '%')
      end
    );
  end $$;

  -- Cached routes are checked against this beside their tenant's revision, so a change need not write to every tenant.
  alter table setting add restrictions_revision bigint not null default 0;

  create function revise_restrictions() returns trigger language plpgsql as $$
  begin
    if coalesce(old.restricted, false) <> coalesce(new.restricted, false) then
      update hookwright.setting set restrictions_revision = restrictions_revision + 1;
    end if;
    return null;
  end $$;

  create trigger revise_restrictions after insert or update or delete on event_type
    for each row execute function revise_restrictions();
  `,
);
