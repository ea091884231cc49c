import { Hookwright } from '../../client/index.ts';
import type { ApiFlags } from './command.ts';
import { CommandError, EXIT, usageError } from './errors.ts';
import { findService } from './local-service.ts';
import { loadSettings } from './settings.ts';

/** An address at which this machine reaches a server that listens on `host`. */
export function localUrl(host: string, port: number | string): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

async function serviceInThisFolder(): Promise<{ url: string; key?: string }> {
  // Looking in the usual place first spares most runs the time that loading the settings takes.
  const usual = await findService(process.env.HOOKWRIGHT_DATA_DIR || '.hookwright');
  if (usual) return usual;
  // In the shell of an application, DATABASE_URL is the application's own.
  const { dataDir, host, port, adminKey } = await loadSettings({ env: { DATABASE_URL: undefined } });
  return (await findService(dataDir)) ?? { url: localUrl(host, port), key: adminKey };
}

/** A client for the service that the flags name, else the environment, else this folder. */
export async function connect(flags: ApiFlags): Promise<Hookwright> {
  let url = flags.url ?? (process.env.HOOKWRIGHT_URL?.trim() || undefined);
  let key = flags.key ?? (process.env.HOOKWRIGHT_KEY?.trim() || undefined);
  // A key that was found here is never sent to an address that was not.
  if (url === undefined) {
    const local = await serviceInThisFolder();
    [url, key] = [local.url, key ?? local.key];
    if (key === undefined) {
      throw new CommandError(
        'No service is running in this folder. Start one with "hookwright serve", or name one with --url and --key ' +
          '(or HOOKWRIGHT_URL and HOOKWRIGHT_KEY).',
        EXIT.unavailable,
      );
    }
  }
  if (key === undefined) throw usageError('Give an API key for that URL, with --key or HOOKWRIGHT_KEY.');
  // Someone is waiting, so a service that is down is reported within about three seconds.
  return new Hookwright({ url, key, retries: 4 });
}
