import { migration } from './migration.ts';

export const sessions = migration('Sessions1798848000018', '');
