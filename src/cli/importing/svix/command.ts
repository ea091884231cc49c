import { InvalidArgumentError, Option } from 'commander';
import { connect } from '../../shared/connect.ts';
import { usageError } from '../../shared/errors.ts';
import { syncCommand, type SyncFlags } from '../command.ts';
import type { ConvertOptions } from './convert.ts';

interface Flags extends SyncFlags, ConvertOptions {
  from: string;
}

function httpUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin + url.pathname;
  throw new InvalidArgumentError("Give the address of Svix's API, such as https://api.eu.svix.com.");
}

async function run(flags: Flags): Promise<void> {
  const token = process.env.SVIX_AUTH_TOKEN?.trim() ?? '';
  // Checked here, because the error for a bad header value would repeat the token.
  if (!/^[!-~]+$/.test(token)) throw usageError('Set SVIX_AUTH_TOKEN to an API key of the Svix environment.');
  const [{ SvixApi }, { importSvix }] = await Promise.all([import('./api.ts'), import('./run.ts')]);
  await importSvix(await connect(flags), new SvixApi(flags.from, token), flags);
}

export const svixCommand = syncCommand('svix', 'copy applications, endpoints and event types from Svix', [
  'SVIX_AUTH_TOKEN=… hookwright import svix --from https://api.eu.svix.com --dry-run',
  'SVIX_AUTH_TOKEN=… hookwright import svix --from http://localhost:8071 --schemas',
])
  .requiredOption('--from <url>', "the address of Svix's API; its key is read from SVIX_AUTH_TOKEN", httpUrl)
  .addOption(
    new Option('--tenant-id <field>', "which of an application's ids your backend publishes to")
      .choices(['uid', 'id'])
      .default('uid'),
  )
  .option('--schemas', 'also copy the schemas of event types; an event that does not fit is then refused')
  .action(run);
