#!/usr/bin/env node
import { Command } from 'commander';
import { SetupError } from '../base/errors.ts';
import { policyCommand } from './policy.ts';
import { outboxCommand } from './outbox.ts';
import { serveCommand } from './serve.ts';

const program = new Command('hookwright')
  .description("Signs, sends, retries and logs your product's webhooks.")
  .addCommand(serveCommand)
  .addCommand(policyCommand)
  .addCommand(outboxCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(1);
}
