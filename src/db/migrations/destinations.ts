import { migration } from './migration.ts';

export const destinations = migration('Destinations1798848000014', '');
