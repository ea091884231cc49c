import { migration } from './migration.ts';

export const bodies = migration('Bodies1798848000013', '');
