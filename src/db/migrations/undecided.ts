import { migration } from './migration.ts';

export const undecided = migration('Undecided1798848000001', '');
