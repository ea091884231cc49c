import { Command } from 'commander';

export const outboxCommand = new Command('outbox');
