import { defineModule, duration, z } from 'hookwright';

/** `{ "use": "full-jitter", "first": "10s", "max": "1h", "attempts": 12 }` */
export const fullJitter = defineModule({
  slot: 'backoff',
  name: 'full-jitter',
  description: 'Waits a random time under a ceiling that doubles, which spreads out the retries after an outage.',
  options: z.object({
    first: duration.describe('The first ceiling.'),
    max: duration.describe('The highest ceiling.'),
    attempts: z.int().min(1).describe('How many attempts to make, counting the first.'),
  }),
  decide({ first, max, attempts }, { attemptNumber, random }) {
    const ceilingMs = Math.min(first * 2 ** (attemptNumber - 1), max);
    return {
      delayMs: attemptNumber < attempts ? ceilingMs * random : null,
      reason: `attempt ${attemptNumber} of ${attempts}`,
    };
  },
});
