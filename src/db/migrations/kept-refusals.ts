import { migration } from './migration.ts';

export const keptRefusals = migration('KeptRefusals1798848000004', '');
