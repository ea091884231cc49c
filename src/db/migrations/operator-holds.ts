import { migration } from './migration.ts';

export const operatorHolds = migration('OperatorHolds1798848000005', '');
