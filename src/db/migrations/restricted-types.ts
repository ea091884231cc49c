import { migration } from './migration.ts';

export const restrictedTypes = migration('RestrictedTypes1798848000017', '');
