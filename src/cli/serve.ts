import { setFlagsFromString } from 'node:v8';
import { Option } from 'commander';
import type { Role } from '../server/service.ts';
import { command } from './shared/command.ts';
import { loadSettings } from './shared/settings.ts';
import { interruption } from './shared/signals.ts';

interface Flags {
  dev?: boolean;
  paused?: boolean;
  role: Role;
}

function tuneRuntime(): void {
  // Under any other value, graphql runs slow checks that are meant for its developers.
  process.env.NODE_ENV ??= 'production';
  // On a large machine, V8 would let the heap grow to four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=80');
  // Requests often outlast one collection, from which V8 would conclude that they belong in the old generation.
  setFlagsFromString('--no-allocation-site-pretenuring');
}

async function serve({ dev = false, paused, role }: Flags): Promise<void> {
  tuneRuntime();
  const stop = interruption();
  const [config, { runService }] = await Promise.all([loadSettings({ dev }), import('./serving/run.ts')]);
  await runService({ ...config, paused: paused ?? config.paused }, role, dev, stop);
}

export const serveCommand = command('serve', 'run the service', [
  'hookwright serve --dev',
  'HOST=0.0.0.0 PORT=8080 hookwright serve',
  'DATABASE_URL=postgres://... HOOKWRIGHT_MASTER_KEY=... hookwright serve --role worker',
])
  .option('--dev', 'also allow receivers on this machine')
  .option('--paused', 'pause all sending, in every process, until "hookwright resume"')
  .addOption(
    new Option('--role <role>', 'serve only the API, or only send').choices(['all', 'api', 'worker']).default('all'),
  )
  .action(serve);
