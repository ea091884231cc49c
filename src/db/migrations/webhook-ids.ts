import { migration } from './migration.ts';

export const webhookIds = migration('WebhookIds1798848000011', '');
