import type { InstallFlags } from './database/install-outbox.ts';
import { command, dataCommand, listOf } from './shared/command.ts';

const DEFAULT_RELAY_ROLE = 'hookwright_relay';

async function install(flags: InstallFlags): Promise<void> {
  const { installOutbox } = await import('./database/install-outbox.ts');
  await installOutbox(flags, DEFAULT_RELAY_ROLE);
}

export const outboxCommand = command('outbox', "publish from inside your application's transactions").addCommand(
  dataCommand('install', "install or upgrade hookwright.publish() in your application's database", [
    'hookwright outbox install --database-url postgres://owner@db/shop --app-role shop',
    'hookwright outbox install --print --app-role shop --relay-role relay > outbox.sql',
  ])
    .option('--database-url <url>', 'the database, with a role that may create schemas and roles')
    .option('--app-role <role>', 'a role that may publish, besides the one that installs; repeatable', listOf)
    .option(
      '--relay-role <role>',
      `the role that the service reads with (default: ${DEFAULT_RELAY_ROLE}, made if missing)`,
    )
    .option('--print', 'print the SQL for your own migration tool, and connect to nothing')
    .action(install),
);
