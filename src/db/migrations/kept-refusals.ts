import { migration } from './migration.ts';

/** Nothing is deleted without the operator's word: neither a refused outbox row, nor a log whose retention shrinks. */
export const keptRefusals = migration(
  'KeptRefusals1798848000004',
  `
  alter table refused_event drop discard_at, add is_announced boolean not null default true;
  alter table refused_event alter is_announced set default false;
  create index refused_event_waiting on refused_event (tenant_id, id) where not is_announced;

  -- The least time for which the owner's rows are kept, whatever its policy says. Null until it is first recorded.
  alter table webhook_sweep add delivered_ms double precision, add failed_ms double precision;
  alter table tenant_sweep add event_ms double precision;

  -- Each sweep has noted the lifetimes that it last went by, as "DELIVERED FAILED day N" or "EVENT day N".
  update webhook_sweep set delivered_ms = split_part(keeps, ' ', 1)::float8, failed_ms = split_part(keeps, ' ', 2)::float8
  where keeps <> '';
  update tenant_sweep set event_ms = split_part(keeps, ' ', 1)::float8 where keeps <> '';

  -- An owner that was too new to have been swept takes the longest of those that are assigned the same policy.
  with owners as (
    select s.id, true as is_webhook, coalesce(w.policy_name, t.policy_name, '') as policy,
      least(delivered_ms, failed_ms) as keep_ms
    from webhook_sweep s join webhook w using (id) join tenant t on t.id = w.tenant_id
    union all select id, false, coalesce(policy_name, ''), event_ms from tenant_sweep join tenant using (id)
  ), unswept as (
    select * from (select *, max(keep_ms) over (partition by policy) as peer_ms from owners) o where keep_ms is null
  ), webhooks as (
    update webhook_sweep s set delivered_ms = peer_ms, failed_ms = peer_ms from unswept u where u.id = s.id and is_webhook
  )
  update tenant_sweep s set event_ms = peer_ms from unswept u where u.id = s.id and not is_webhook;

  create index webhook_sweep_unrecorded on webhook_sweep (id) where delivered_ms is null or failed_ms is null;
  create index tenant_sweep_unrecorded on tenant_sweep (id) where event_ms is null;
  `,
);
