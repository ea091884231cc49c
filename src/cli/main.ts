#!/usr/bin/env node
import { Command } from 'commander';
import { outboxCommand } from './outbox.ts';
import { policyCommand } from './policy.ts';
import { serveCommand } from './serve.ts';
import { asCommandError, EXIT } from './shared/errors.ts';
import { note } from './shared/output.ts';

const program = new Command('hookwright')
  .description("Signs, sends, retries and logs your product's webhooks.")
  .addCommand(serveCommand)
  .addCommand(policyCommand)
  .addCommand(outboxCommand);

function reportUsage(command: Command): void {
  command.showHelpAfterError('Add --help for options and examples.');
  command.exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage));
  command.commands.forEach(reportUsage);
}

reportUsage(program);

try {
  await program.parseAsync();
} catch (error) {
  const foreseen = asCommandError(error);
  note(foreseen?.message ?? String((error as Error).stack ?? error));
  process.exit(foreseen?.exitCode ?? EXIT.failed);
}
