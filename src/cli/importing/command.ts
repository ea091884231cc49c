import type { Command } from 'commander';
import { apiCommand, type ApiFlags } from '../shared/command.ts';

export interface SyncFlags extends ApiFlags {
  dryRun?: boolean;
  prune?: boolean;
  yes?: boolean;
  confirmDeletion?: boolean;
}

/** A command whose action ends in `sync`. */
export function syncCommand(name: string, description: string, examples: string[]): Command {
  return apiCommand(name, description, examples)
    .option('--dry-run', 'check and show the difference; change nothing')
    .option('--confirm-deletion', 'go ahead although a change of policy makes retention delete existing rows sooner');
}
