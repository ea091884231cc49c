import type { Config } from '../../config/index.ts';
import type { Role, Service } from '../../server/service.ts';

interface Start {
  service: Service;
  /** Where this machine reaches it. */
  url: string;
  config: Config;
  role: Role;
  isDev: boolean;
  isPaused: boolean;
}

/** What `serve` prints once it is ready. Programs read the first line. */
export function welcome({ service, url, config, role, isDev, isPaused }: Start): string {
  const isEmbedded = !config.databaseUrl;
  const home = config.publicUrl ?? url;
  // Under npm, the command is not on the user's path.
  const hookwright = process.env.npm_command ? 'npx hookwright' : 'hookwright';
  const paragraphs = [
    `Hookwright is running at ${service.url}`,
    [
      role !== 'worker' && `  Dashboard  ${home}/`,
      role !== 'worker' && `  GraphQL    ${home}/graphql`,
      `  Data       ${isEmbedded ? config.dataDir : 'the Postgres of DATABASE_URL'}`,
      role === 'api' && '  Role       API only; a process with --role worker must do the sending',
      role === 'worker' && '  Role       sending only; it serves no API',
    ],
    service.firstKey && `Admin key (shown only now): ${service.firstKey}`,
    !service.firstKey &&
      !config.adminKey &&
      role !== 'worker' &&
      `To make another admin key: ${hookwright} keys create me --scope ADMIN`,
    isPaused &&
      `Sending is paused. To go on: ${hookwright} resume${isEmbedded || config.adminKey ? '' : ` --url ${service.url} --key ADMIN_KEY`}`,
    isEmbedded &&
      role === 'all' &&
      (isDev
        ? [
            'To see a webhook delivered, run these in this folder, each in a terminal of its own:',
            `  ${hookwright} listen`,
            `  ${hookwright} publish order.created '{"id":1}'`,
          ]
        : service.firstKey && 'Receivers on this machine are refused. To try one, start with --dev.'),
  ];
  return paragraphs
    .filter(Boolean)
    .map((lines) => [lines].flat().filter(Boolean).join('\n'))
    .join('\n\n');
}
