import { migration } from './migration.ts';

export const certificates = migration(
  'Certificates1798848000016',
  `alter table webhook add unannounced_client_expiry timestamptz, add unannounced_ca_expiry timestamptz;
   create index webhook_unannounced_expiry on webhook (least(unannounced_client_expiry, unannounced_ca_expiry))
     where least(unannounced_client_expiry, unannounced_ca_expiry) is not null`,
);
