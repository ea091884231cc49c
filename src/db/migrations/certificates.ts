import { migration } from './migration.ts';

export const certificates = migration('Certificates1798848000016', '');
