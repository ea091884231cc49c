import { migration } from './migration.ts';

/**
 * A fault of ours that keeps a webhook from being sent to is kept on its lane, so it ends with the lease of the process
 * that has it. Also masks the headers of custom signers, which earlier attempts hold in clear.
 */
export const ownFaults = migration(
  'OwnFaults1798848000002',
  `
  alter table lane add fault text;

  -- Without a signer the second name is webhook-timestamp, which spares parsing those rows.
  update attempt set request_headers = (
    select json_object_agg(key, case when key like 'webhook-%' then value else '****' end)
    from json_each_text(request_headers::json)
  )
  where split_part(request_headers, '"', 6) not in ('', 'webhook-timestamp');
  `,
);
