import pg from 'pg';
import { CURRENT_OUTBOX_SQL, PUBLISH_FUNCTION } from '../../../db/migrations/current-outbox.ts';

export interface OutboxRoles {
  /** May call `hookwright.publish`, and nothing else. */
  appRoles: string[];
  /** May take rows out of the outbox, and nothing else. */
  relayRole?: string;
}

/** Postgres reads this name, even in quotes, as every role there is. */
export const EVERYONE = 'public';

function appGrants(role: string): string {
  return `
grant usage on schema hookwright to ${role};
grant execute on function ${PUBLISH_FUNCTION} to ${role};`;
}

function relayGrants(role: string): string {
  return `
grant usage on schema hookwright to ${role};
grant execute on function hookwright.outbox_version() to ${role};
grant select, delete on hookwright.outbox to ${role};
grant select, insert, update, delete on hookwright.outbox_cursor to ${role};
grant select, insert, update on hookwright.outbox_setting to ${role};`;
}

/** Installs or upgrades the outbox in an application's database. Safe to run again. */
export function installSql({ appRoles, relayRole }: OutboxRoles): string {
  const grants = appRoles.map(pg.escapeIdentifier).map(appGrants);
  if (relayRole) grants.push(relayGrants(pg.escapeIdentifier(relayRole)));
  return `do $$ begin
  if current_setting('server_encoding') <> 'UTF8' or current_setting('server_version_num')::integer < 130000 then
    raise 'The outbox needs Postgres 13 or newer, and a database with the encoding UTF8.';
  end if;
  if to_regnamespace('hookwright') is null then
    create schema hookwright;
  end if;
end $$;
${CURRENT_OUTBOX_SQL}${grants.join('\n')}`;
}
