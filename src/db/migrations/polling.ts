import { migration } from './migration.ts';

export const polling = migration('Polling1798848000015', '');
