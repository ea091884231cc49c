/**
 * SQL that is true for the failed delivery `d` if another delivery of its event to its webhook has taken its place: a
 * replay of it has arrived, one is under way, or one has failed later. A replay that fails after the first delivery
 * arrived is a failure of its own.
 */
export const IS_SENT_AGAIN = `(
  exists (
    select from (select * from delivery where event_id = d.event_id offset 0) other
    where other.webhook_id = d.webhook_id and other.id <> d.id and case
      when other.delivered_at is not null then other.id > d.id or other.delivered_at > d.failed_at
      when other.failed_at is not null then (other.failed_at, other.id) > (d.failed_at, d.id)
      else true end
  ) or exists (
    select from removed_delivery where event_id = d.event_id and webhook_id = d.webhook_id and was_delivered
  ))`;
