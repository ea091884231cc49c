import { migration } from './migration.ts';

export const portal = migration('Portal1798761600010', 'select');
