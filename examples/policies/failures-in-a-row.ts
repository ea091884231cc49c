import { defineModule, z } from 'hookwright';

/** `{ "use": "failures-in-a-row", "count": 100 }` */
export const failuresInARow = defineModule({
  slot: 'disable',
  name: 'failures-in-a-row',
  description: 'Disables a webhook after a number of failed attempts, however quickly they come.',
  options: z.object({ count: z.int().min(1).describe('Failed attempts with no success between them.') }),
  decide: ({ count }, { health: { incident } }) => ({
    shouldDisable: incident.failures >= count,
    reason: `${incident.failures} attempts failed in a row`,
  }),
});
