import type { Session } from '../../../db/database.ts';

export interface DueExpiries {
  webhookId: string;
  tenantId: string;
  isDeleted: boolean;
  clientExpiry: Date | null;
  caExpiry: Date | null;
}

/** Gives the unannounced expiries up to `before`, and clears them. Leaves locked webhooks for the next run. */
export function takeDueExpiries(session: Session, before: Date, limit: number): Promise<DueExpiries[]> {
  return session.query(
    `with due as (
       select id as "webhookId", tenant_id as "tenantId", deleted_at is not null as "isDeleted",
         case when unannounced_client_expiry <= $1 then unannounced_client_expiry end as "clientExpiry",
         case when unannounced_ca_expiry <= $1 then unannounced_ca_expiry end as "caExpiry"
       from webhook where least(unannounced_client_expiry, unannounced_ca_expiry) <= $1
       limit $2 for no key update skip locked
     ), cleared as (
       update webhook set unannounced_client_expiry = nullif(unannounced_client_expiry, "clientExpiry"),
         unannounced_ca_expiry = nullif(unannounced_ca_expiry, "caExpiry")
       from due where id = "webhookId"
     )
     select * from due`,
    [before, limit],
  );
}
