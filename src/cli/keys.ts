import { SCOPES } from '../base/scopes.ts';
import type { Schema } from '../client/index.ts';
import type { KeyFacts } from './database/keys.ts';
import { choicesOf, command, dataCommand, durationMs, type JsonFlag } from './shared/command.ts';
import { note, oneLine, show, table } from './shared/output.ts';

interface CreateFlags extends JsonFlag {
  scope: Schema.Scope[];
  tenant?: string;
  expiresIn?: number;
}

function stateOf({ revokedAt, expiresAt }: KeyFacts): string {
  if (revokedAt) return 'revoked';
  if (!expiresAt) return 'active';
  return expiresAt > new Date() ? `until ${expiresAt.toISOString()}` : 'expired';
}

async function create(name: string, flags: CreateFlags): Promise<void> {
  const { createKey } = await import('./database/keys.ts');
  const expiresAt = flags.expiresIn === undefined ? null : new Date(Date.now() + flags.expiresIn);
  const key = await createKey({ name, scopes: flags.scope, tenantId: flags.tenant, expiresAt });
  if (!flags.json) note(`Made ${key.id}. Its token is shown only now:`);
  show(flags, key, ({ token }) => token);
}

async function list(flags: JsonFlag): Promise<void> {
  const { listKeys } = await import('./database/keys.ts');
  show(flags, await listKeys(), (keys) =>
    table(keys, {
      id: (key) => key.id,
      name: (key) => key.name,
      scopes: (key) => key.scopes.join(),
      tenant: (key) => key.tenantId,
      state: stateOf,
    }),
  );
}

async function revoke(id: string, flags: JsonFlag): Promise<void> {
  const { revokeKey } = await import('./database/keys.ts');
  show(flags, await revokeKey(id), (key) => `Revoked ${key.id} (${oneLine(key.name)}).`);
}

const RESCUE = 'hookwright keys create rescue --scope ADMIN';

export const keysCommand = command('keys', 'make, list and revoke API keys, straight on the database', [RESCUE])
  .addCommand(
    dataCommand('create', 'make a key and print its token', [
      RESCUE,
      'hookwright keys create backend --scope EVENTS_PUBLISH',
      'hookwright keys create prometheus --scope METRICS',
      'hookwright keys create support --scope WEBHOOKS_READ --tenant acme --expires-in 30d',
    ])
      .argument('<name>', 'what the key is for')
      .requiredOption('--scope <scopes>', `one or more of ${SCOPES.join(', ')}`, choicesOf(SCOPES))
      .option('--tenant <id>', 'confine it to this tenant')
      .option('--expires-in <duration>', 'such as 12h or 90d (default: never)', durationMs)
      .action(create),
  )
  .addCommand(dataCommand('list', 'list the keys, newest first', ['hookwright keys list --json']).action(list))
  .addCommand(
    dataCommand('revoke', 'stop a key from working, at once', ['hookwright keys revoke key_1kb6u0g2d000a8r4qcm'])
      .argument('<id>', 'as "keys list" shows it')
      .action(revoke),
  );
