import { migration } from './migration.ts';

export const outbox = migration('Outbox1798761600007', 'select');
