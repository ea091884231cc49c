import { migration } from './migration.ts';

export const recoveries = migration('Recoveries1798761600009', 'select');
