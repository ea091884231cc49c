import { syncCommand, type SyncFlags } from './importing/command.ts';
import { connect } from './shared/connect.ts';

export const applyCommand = syncCommand('apply', 'make event types, policies, tenants and webhooks match a file', [
  'hookwright apply hookwright.yaml --dry-run',
  'hookwright apply hookwright.yaml --prune --yes',
])
  .argument('<file>', 'YAML or JSON; - for standard input')
  .option('-y, --yes', 'do not ask before making the changes')
  .option(
    '--prune',
    'also remove the event types, saved policies, webhooks and settings that the file lacks; never a tenant',
  )
  .action(async (file: string, flags: SyncFlags) => {
    const { readStateFile } = await import('./importing/files/state-file.ts');
    const { sync } = await import('./importing/sync.ts');
    const client = await connect(flags);
    await sync(client, await readStateFile(client, file, process.env), flags, { asks: true });
  });
