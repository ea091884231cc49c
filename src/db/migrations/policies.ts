import { migration } from './migration.ts';

export const policies = migration('Policies1798761600005', 'select');
