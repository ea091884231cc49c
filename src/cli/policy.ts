import {
  assignCommand,
  confirmRetentionCommand,
  deleteCommand,
  rollbackCommand,
  saveCommand,
} from './policies/change.ts';
import { listCommand, showCommand } from './policies/read.ts';
import { simulateCommand } from './policies/simulate.ts';
import { command } from './shared/command.ts';

export const policyCommand = command('policy', 'Read, try out, change and assign policies.', [
  'hookwright policy simulate standard --script "500 for two hours, then 200"',
  'hookwright policy save weekly weekly.json',
  'hookwright policy assign weekly --tenant acme',
])
  .addCommand(listCommand)
  .addCommand(showCommand)
  .addCommand(simulateCommand)
  .addCommand(saveCommand)
  .addCommand(rollbackCommand)
  .addCommand(assignCommand)
  .addCommand(confirmRetentionCommand)
  .addCommand(deleteCommand);
