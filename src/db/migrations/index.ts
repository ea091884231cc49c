import { accounts } from './accounts.ts';
import { log } from './log.ts';
import { notices } from './notices.ts';
import { queue } from './queue.ts';

export const migrations = [accounts, log, queue, notices];
