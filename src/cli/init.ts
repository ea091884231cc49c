import { pipeline } from 'node:stream/promises';
import { command } from './shared/command.ts';
import { note } from './shared/output.ts';
import { save, type ForceFlag } from './shared/save.ts';

const TEMPLATE = `import { defineConfig } from 'hookwright';

// Every setting is optional, and the environment overrides this file. Keep keys and passwords in the environment:
// HOOKWRIGHT_MASTER_KEY, HOOKWRIGHT_ADMIN_KEY, HOOKWRIGHT_SMTP_URL, and DATABASE_URL to use your own Postgres.
export default defineConfig({
  // Where to listen. 0.0.0.0 takes connections from other machines.
  host: '127.0.0.1',
  port: 4000,

  // The folder for the embedded database and its master key.
  // dataDir: '.hookwright',

  // The address at which people reach the service, for links in emails and to the portal.
  // publicUrl: 'https://webhooks.example.com',

  // Private addresses are refused as receivers, unless they lie in these ranges.
  // allowNetworks: ['10.20.0.0/16'],

  // Origins whose pages may call the API, and origins that may show the portal in a frame.
  // corsOrigins: ['https://app.example.com'],
  // embedOrigins: ['https://app.example.com'],

  // Your brand on the portal and on emails, and the page of your app that emails link to.
  // portal: { name: 'Example', accent: '#0f766e', linkUrl: 'https://app.example.com/webhooks' },

  // The sender of notices about failing webhooks.
  // mailFrom: 'Webhooks <webhooks@example.com>',

  // A policy says when to retry, notify and disable. Presets: standard, strict, steady, persistent, doubling.
  // policies: { patient: { extends: 'standard', timeout: '30s' } },
  // defaultPolicy: 'patient',

  // Bounds on what one caller or receiver can use.
  // limits: { payloadBytes: 2 * 1024 * 1024 },

  // One of trace, debug, info, warn, error, fatal and silent.
  logLevel: 'info',
});
`;

async function init(path: string, flags: ForceFlag): Promise<void> {
  await save(path, flags, (output) => pipeline([TEMPLATE], output));
  if (path !== '-') note(`Wrote ${path}. Edit it, and check it with "hookwright doctor".`);
}

export const initCommand = command('init', 'write a commented config file', ['hookwright init', 'hookwright init -'])
  .argument('[file]', 'where to write it; - for standard output', 'hookwright.config.ts')
  .option('--force', 'replace the file if it exists')
  .action(init);
