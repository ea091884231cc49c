import { migration } from './migration.ts';

export const mail = migration('Mail1798761600006', 'select');
