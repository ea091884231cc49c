import { migration } from './migration.ts';

export const feedHistory = migration('FeedHistory1798848000006', '');
