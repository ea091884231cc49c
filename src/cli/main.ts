#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { applyCommand } from './apply.ts';
import { backupCommand } from './backup.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor.ts';
import { exportCommand } from './export.ts';
import { importCommand } from './import.ts';
import { initCommand } from './init.ts';
import { keysCommand } from './keys.ts';
import { listenCommand } from './listen.ts';
import { migrateCommand } from './migrate.ts';
import { outboxCommand } from './outbox.ts';
import { pauseCommand, resumeCommand } from './pause.ts';
import { policyCommand } from './policy.ts';
import { publishCommand } from './publish.ts';
import { restoreCommand } from './restore.ts';
import { rotateMasterKeyCommand } from './rotate-master-key.ts';
import { serveCommand } from './serve.ts';
import { command } from './shared/command.ts';
import { asCommandError, EXIT } from './shared/errors.ts';
import { note } from './shared/output.ts';
import { tailCommand } from './tail.ts';

const GROUPS = {
  'Getting started:': [serveCommand, demoCommand, initCommand],
  'With a running service:': [
    publishCommand,
    listenCommand,
    tailCommand,
    exportCommand,
    importCommand,
    applyCommand,
    policyCommand,
    pauseCommand,
    resumeCommand,
  ],
  'On the database:': [
    doctorCommand,
    keysCommand,
    migrateCommand,
    backupCommand,
    restoreCommand,
    rotateMasterKeyCommand,
    outboxCommand,
  ],
};

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')) as {
  version: string;
};

const program = command('hookwright', "Signs, sends, retries and logs your product's webhooks.", [
  'hookwright serve --dev',
  'hookwright listen',
  `hookwright publish order.created '{"id":1}'`,
])
  .version(version)
  // A subcommand may then have a --version of its own.
  .enablePositionalOptions();

for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const member of commands) program.addCommand(member.helpGroup(heading));
}

function reportUsage(command: Command): void {
  command.showHelpAfterError('Add --help for options and examples.');
  command.exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage));
  command.commands.forEach(reportUsage);
}

reportUsage(program);

// The reader has gone, as after `| head`. A command that tidies up at a signal gets to do so.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(error);
  if (!process.emit('SIGTERM')) process.exit(EXIT.failed);
});

function fail(error: unknown): never {
  const foreseen = asCommandError(error);
  note(foreseen?.message ?? String((error as Error).stack ?? error));
  process.exit(foreseen?.exitCode ?? EXIT.failed);
}

await program.parseAsync().catch(fail);
