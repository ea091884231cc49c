import { migration } from './migration.ts';

export const eventIds = migration('EventIds1798848000012', '');
