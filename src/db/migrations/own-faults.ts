import { migration } from './migration.ts';

export const ownFaults = migration('OwnFaults1798848000002', '');
