import { migration } from './migration.ts';

export const destinations = migration('Destinations1798848000014', 'alter table webhook add destination jsonb');
