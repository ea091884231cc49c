import { Command, Option } from 'commander';
import type { Role } from '../server/service.ts';

interface Flags {
  dev?: boolean;
  paused?: boolean;
  role: Role;
}

async function serve({ dev, paused, role }: Flags): Promise<void> {
  const stopping = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  const [{ loadConfig }, { startService }] = await Promise.all([
    import('../config/index.ts'),
    import('../server/service.ts'),
  ]);
  const config = await loadConfig({ env: process.env, cwd: process.cwd(), dev });
  const service = await startService({ ...config, paused: paused ?? config.paused }, { role });
  console.log(`Hookwright is running at ${service.url}`);
  if (service.firstKey) console.log(`Admin key (shown only now): ${service.firstKey}`);

  await stopping;
  service.core.log.info('Stopping; requests in flight may finish');
  await service.stop();
}

export const serveCommand = new Command('serve')
  .description('run the service')
  .option('--dev', 'also allow receivers on this machine')
  .option('--paused', 'pause all sending until resumeSending is called')
  .addOption(
    new Option('--role <role>', 'serve only the API, or only send').choices(['all', 'api', 'worker']).default('all'),
  )
  .action(serve);
