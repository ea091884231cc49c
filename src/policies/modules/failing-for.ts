import { z } from 'zod';
import { defineModule } from '../contract.ts';
import { duration } from '../options.ts';
import { describeAge } from '../wording.ts';

export const failingFor = defineModule({
  slot: 'disable',
  name: 'failing-for',
  description: 'Disables a webhook that has had nothing but failures for some time.',
  options: z.object({
    after: duration.describe('How old the incident must be.'),
    minDeliveries: z
      .int()
      .min(1)
      .optional()
      .describe('How many distinct deliveries must have failed in it, so that one bad event disables nothing.'),
  }),
  decide({ after, minDeliveries = 1 }, { health: { incident }, nowMs }) {
    const ageMs = Math.max(nowMs - incident.sinceMs, 0);
    return {
      shouldDisable: ageMs >= after && incident.deliveries >= minDeliveries,
      reason: describeAge(incident, nowMs),
    };
  },
});
