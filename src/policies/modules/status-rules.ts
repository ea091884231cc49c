import { z } from 'zod';
import { defineModule } from '../contract.ts';
import { durationBetween } from '../options.ts';
import { parseRetryAfter } from '../retry-after.ts';

const error = 'must be a status from 300 to 599, or one of "3xx", "4xx" and "5xx"';
const status = z.union(
  [z.int().min(300, error).max(599, error), z.string().regex(/^\s*[3-5](\d\d|xx|XX)\s*$/, error)],
  { error },
);
const statuses = z
  .array(status.transform((value) => String(value).trim().toLowerCase()))
  .max(100)
  .optional();

function includes(list: readonly string[] | undefined, status: number): boolean {
  return list?.some((item) => item === String(status) || item === `${Math.floor(status / 100)}xx`) ?? false;
}

export const statusRules = defineModule({
  slot: 'responses',
  name: 'status-rules',
  description: 'Decides by status code. A failure that no rule names is retried.',
  options: z.object({
    terminal: statuses.describe('Statuses, such as 404 or "4xx", that fail the delivery for good.'),
    except: statuses.describe('Statuses that are retried although "terminal" covers them.'),
    disable: statuses.describe('Statuses that disable the webhook at once. They come before "terminal".'),
    retryAfterUpTo: durationBetween('1s', '30d')
      .optional()
      .describe('Honours Retry-After up to this long. It never shortens a delay.'),
  }),
  decide({ terminal, except, disable, retryAfterUpTo }, { response: { status, headers }, nowMs }) {
    const askedMs = parseRetryAfter(headers['retry-after'], nowMs);
    const retryAfterMs = askedMs && retryAfterUpTo ? Math.min(askedMs, retryAfterUpTo) : null;
    if (includes(disable, status)) return { action: 'disable', retryAfterMs, reason: `${status} disables a webhook` };
    if (includes(terminal, status) && !includes(except, status)) {
      return { action: 'fail', retryAfterMs, reason: `${status} is terminal` };
    }
    return { action: 'retry', retryAfterMs, reason: '' };
  },
});
