import { migration } from './migration.ts';

export const eventTypes = migration('EventTypes1798761600008', 'select');
