import { migration } from './migration.ts';

export const traces = migration('Traces1798848000019', '');
