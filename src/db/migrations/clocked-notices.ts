import { migration } from './migration.ts';

export const clockedNotices = migration('ClockedNotices1798848000003', '');
