import { z } from 'zod';
import { parseDuration } from '../../base/duration.ts';
import { defineModule } from '../contract.ts';
import { durationBetween, jitter, withJitter } from '../options.ts';

const LONGEST = '30d';
const LONGEST_MS = parseDuration(LONGEST);
const step = durationBetween('1ms', LONGEST);

export const exponential = defineModule({
  slot: 'backoff',
  name: 'exponential',
  description: 'Multiplies the delay after each failed attempt, up to a cap.',
  options: z.object({
    first: step.describe('The wait after the first failed attempt.'),
    factor: z.number().min(1).max(100).default(2).describe('What each delay is multiplied by.'),
    max: step.optional().describe(`The longest delay, before jitter. ${LONGEST} if left out.`),
    attempts: z.int().min(1).max(1000).describe('How many attempts to make, counting the first.'),
    jitter,
  }),
  decide({ first, factor, max = LONGEST_MS, attempts, jitter }, { attemptNumber, random }) {
    const delayMs = Math.min(first * factor ** (attemptNumber - 1), max);
    return {
      delayMs: attemptNumber < attempts ? withJitter(delayMs, jitter, random) : null,
      reason: `attempt ${attemptNumber} of ${attempts}`,
    };
  },
});
