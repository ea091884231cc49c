import { z } from 'zod';
import { defineModule } from '../contract.ts';
import { durationBetween } from '../options.ts';

const forever = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.literal('forever'))
  .transform(() => null);

export const window = defineModule({
  slot: 'retention',
  name: 'window',
  description: 'Keeps finished deliveries and their events for a fixed time.',
  options: z.object({
    keep: z
      .union([durationBetween('1s', '36500d'), forever])
      .describe('How long to keep a delivery after it has finished, or "forever".'),
  }),
  decide: ({ keep }) => ({ keepMs: keep }),
});
