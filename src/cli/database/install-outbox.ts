import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { messageOf } from '../../base/errors.ts';
import { postgresUrl } from '../../config/values.ts';
import { EVERYONE, installSql, RemoteDatabase, type Queries } from '../../features/outbox/index.ts';
import type { JsonFlag } from '../shared/command.ts';
import { CommandError, usageError } from '../shared/errors.ts';
import { print, show } from '../shared/output.ts';

export interface InstallFlags extends JsonFlag {
  databaseUrl?: string;
  appRole?: string[];
  relayRole?: string;
  print?: boolean;
}

interface Installed {
  database: string;
  relayRole: string;
  /** Null if the role was there before, so that its password is not known. */
  relayUrl: string | null;
}

/** Returns the new role's password, or null if it exists. */
async function createRole(database: Queries, name: string): Promise<string | null> {
  if ((await database.query('select from pg_roles where rolname = $1', [name])).length > 0) return null;
  const password = randomBytes(24).toString('hex');
  await database.query(`create role ${pg.escapeIdentifier(name)} login password '${password}'`);
  return password;
}

/** By text, since `URL` cannot hold a user without a host, which is how a socket is named. */
function urlFor(url: string, role: string, password: string): string {
  const [address, query] = url.split(/\?(.*)/s) as [string, string?];
  const parameters = query?.split('&').filter((parameter) => !/^(user|password)=/.test(parameter)) ?? [];
  const withLogin = address.replace(/\/\/([^/]*@)?/, () => `//${encodeURIComponent(role)}:${password}@`);
  return parameters.length > 0 ? `${withLogin}?${parameters.join('&')}` : withLogin;
}

function describe({ database, relayRole, relayUrl }: Installed): string {
  const next = relayUrl
    ? `Give the service this setting. The password is shown only now.\n\nHOOKWRIGHT_OUTBOX_URLS=${relayUrl}`
    : `The service's HOOKWRIGHT_OUTBOX_URLS must name this database with the role ${relayRole}.`;
  return `The outbox is installed in ${database}.\n${next}`;
}

export async function installOutbox(flags: InstallFlags, defaultRelayRole: string): Promise<void> {
  const { appRole: appRoles = [], relayRole = defaultRelayRole } = flags;
  if ([...appRoles, relayRole].includes(EVERYONE)) throw usageError('Name a role: "public" would let everyone in.');
  if (flags.print) return print(installSql({ appRoles, relayRole: flags.relayRole }));

  const url = postgresUrl.safeParse(flags.databaseUrl).data;
  if (!url) throw usageError("--database-url: give the application's database, as postgres://owner@host/name.");
  const remote = new RemoteDatabase(url);
  try {
    const password = await remote.transaction(async (database) => {
      const password = await createRole(database, relayRole);
      await database.query(installSql({ appRoles, relayRole }));
      return password;
    });
    show(flags, { database: remote.name, relayRole, relayUrl: password && urlFor(url, relayRole, password) }, describe);
  } catch (error) {
    const cure = 'Check the URL, that its role may create schemas and roles, and that each --app-role exists.';
    throw new CommandError(`Nothing was installed in ${remote.name}: ${messageOf(error)}\n${cure}`);
  } finally {
    await remote.close();
  }
}
