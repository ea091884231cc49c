import { defineModule, duration, z } from 'hookwright';

/** `{ "use": "by-status", "delivered": "3d", "failed": "90d" }` */
export const byStatus = defineModule({
  slot: 'retention',
  name: 'by-status',
  description: 'Keeps failures, which someone may ask about, for longer than successes.',
  options: z.object({
    delivered: duration.describe('How long to keep successful deliveries, and events.'),
    failed: duration.describe('How long to keep failed deliveries.'),
  }),
  decide: ({ delivered, failed }, { status }) => ({ keepMs: status === 'FAILED' ? failed : delivered }),
});
