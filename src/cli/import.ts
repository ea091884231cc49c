import { syncCommand, type SyncFlags } from './importing/command.ts';
import { svixCommand } from './importing/svix/command.ts';
import { command } from './shared/command.ts';
import { connect } from './shared/connect.ts';

interface FileFlags extends SyncFlags {
  file: string;
}

const webhooksCommand = syncCommand('webhooks', 'create or update the webhooks in a CSV or JSON Lines file', [
  'hookwright import webhooks --file webhooks.csv --dry-run',
  'hookwright import webhooks --file webhooks.jsonl',
])
  .requiredOption('--file <file>', 'its columns are the fields of CreateWebhookInput; - for standard input')
  .action(async (flags: FileFlags) => {
    const { readWebhookFile } = await import('./importing/files/webhook-file.ts');
    const { sync } = await import('./importing/sync.ts');
    const client = await connect(flags);
    await sync(client, await readWebhookFile(client, flags.file), flags);
  });

const eventTypesCommand = syncCommand('event-types', 'add the webhooks of an OpenAPI document to the catalogue', [
  'hookwright import event-types --file openapi.yaml',
])
  .requiredOption('--file <file>', 'YAML or JSON; - for standard input')
  .action(async (flags: FileFlags) => {
    const { readOpenApiFile } = await import('./importing/files/openapi-file.ts');
    const { sync } = await import('./importing/sync.ts');
    await sync(await connect(flags), await readOpenApiFile(flags.file), flags);
  });

export const importCommand = command('import', 'bring in webhooks and event types from a file or another service')
  .addCommand(webhooksCommand)
  .addCommand(eventTypesCommand)
  .addCommand(svixCommand);
