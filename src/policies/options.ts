import { z } from 'zod';
import { parseDuration } from '../base/duration.ts';
import { messageOf } from '../base/errors.ts';

type DurationSchema = z.ZodType<number, string>;

/** An option written as text, such as "30s", that reaches the module as milliseconds. */
export const duration: DurationSchema = z
  .string({
    error: ({ input }) => (typeof input === 'number' ? `${input} needs a unit, as in "${input}s"` : undefined),
  })
  // JSON Schema's own "duration" format is ISO 8601, which this is not.
  .meta({ format: 'duration-text' })
  .transform((text, context) => {
    try {
      return parseDuration(text);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
      return z.NEVER;
    }
  });

export function durationBetween(least: string, most: string): DurationSchema {
  const [leastMs, mostMs] = [parseDuration(least), parseDuration(most)];
  return duration.refine((ms) => ms >= leastMs && ms <= mostMs, `must be from ${least} to ${most}`);
}

export const delay = durationBetween('0s', '30d');

export const jitter = z
  .number()
  .min(0)
  .max(1)
  .optional()
  .describe('Moves each delay at random by up to this fraction, plus or minus.');

export function withJitter(delayMs: number, fraction: number | undefined, random: number): number {
  return delayMs * (1 + (fraction ?? 0) * (2 * random - 1));
}
