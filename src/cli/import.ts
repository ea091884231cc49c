import { command } from './shared/command.ts';

export const importCommand = command('import', 'bring in webhooks and event types from a file or another service');
