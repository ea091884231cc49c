import { defineModule, z } from 'hookwright';

/** `{ "use": "office-hours", "fromHour": 8, "untilHour": 17 }` */
export const officeHours = defineModule({
  slot: 'notify',
  name: 'office-hours',
  description: 'Sends one "failing" notice for an incident, at its first failure within office hours.',
  options: z.object({
    fromHour: z.int().min(0).max(23).describe('The hour, in UTC, at which the office opens.'),
    untilHour: z.int().min(1).max(24).describe('The hour, in UTC, at which it closes.'),
  }),
  decide({ fromHour, untilHour }, { deliveryStatus, health, nowMs }) {
    const hour = new Date(nowMs).getUTCHours();
    const isNews = deliveryStatus !== 'DELIVERED' && !health.incident.isAnnounced;
    return {
      shouldNotify: isNews && hour >= fromHour && hour < untilHour,
      reason: `failures in a row: ${health.incident.failures}`,
    };
  },
});
