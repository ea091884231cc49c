import { z } from 'zod';
import { defineModule } from '../contract.ts';
import { delay, jitter, withJitter } from '../options.ts';

export const table = defineModule({
  slot: 'backoff',
  name: 'table',
  description: 'Waits each delay of a list in turn, then gives up.',
  options: z.object({
    delays: z.array(delay).max(100).describe('The wait after each failed attempt. An empty list means no retries.'),
    jitter,
  }),
  decide({ delays, jitter }, { attemptNumber, random }) {
    const delayMs = delays[attemptNumber - 1];
    return {
      delayMs: delayMs === undefined ? null : withJitter(delayMs, jitter, random),
      reason: `attempt ${attemptNumber} of ${delays.length + 1}`,
    };
  },
});
