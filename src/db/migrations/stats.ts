import { migration } from './migration.ts';

export const stats = migration('Stats1798761600011', 'select');
