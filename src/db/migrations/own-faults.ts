import { migration } from './migration.ts';

/**
 * A fault of ours that keeps a webhook from being sent to is kept on its lane, so it ends with the lease of the process
 * that has it. Also masks the headers of custom signers, which earlier attempts hold in clear.
 */
export const ownFaults = migration(
  'OwnFaults1798848000002',
  `
  alter table lane add fault text;

  -- A response may repeat a header, with or without a scheme such as Bearer.
  create function mask_echoes(body text, headers json) returns text language plpgsql as $$
  declare secret text;
  begin
    for secret in select regexp_replace(value, '^[[:alpha:]]+ +', '') from json_each_text(headers)
      where key not like 'webhook-%' and key not in ('accept', 'content-type')
    loop
      if length(secret) >= 6 then body := replace(body, secret, '****'); end if;
    end loop;
    return body;
  end $$;

  -- Without a signer the second name is webhook-timestamp, which spares parsing those rows.
  update attempt set response_body = mask_echoes(response_body, request_headers::json), request_headers = (
    select json_object_agg(key, case when key like 'webhook-%' then value else '****' end)
    from json_each_text(request_headers::json)
  )
  where split_part(request_headers, '"', 6) not in ('', 'webhook-timestamp');

  drop function mask_echoes;
  `,
);
