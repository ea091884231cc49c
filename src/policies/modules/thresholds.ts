import { z } from 'zod';
import { formatRoughly } from '../../base/duration.ts';
import { defineModule, type NotifyFacts } from '../contract.ts';
import { duration } from '../options.ts';
import { describeAge } from '../wording.ts';

const QUIET = { shouldNotify: false, reason: '' };

function hasFailedEnough(afterAttempts: number, { attemptNumber, deliveryStatus, health }: NotifyFacts): boolean {
  if (attemptNumber <= afterAttempts) return attemptNumber === afterAttempts || deliveryStatus === 'FAILED';
  // One bad event among successes opens a new incident at every retry, but is news only once.
  const hasSucceededSinceNotice = health.noticedMs !== null && !health.isAwaitingSuccess;
  return !hasSucceededSinceNotice || health.incident.failures >= afterAttempts;
}

interface Times {
  afterFailingFor?: number;
  repeatAfter?: number;
  cooldown?: number;
}

/** When the incident is news by its age alone. */
function dueAt(times: Times, { incident, noticedMs, isAwaitingSuccess }: NotifyFacts['health']): number | null {
  const { afterFailingFor = Infinity, repeatAfter = Infinity, cooldown = 0 } = times;
  const isRepeat = incident.isAnnounced && noticedMs !== null;
  // A webhook that gets no more events would otherwise be reported for ever.
  if (isRepeat && incident.lastFailureMs <= noticedMs) return null;
  const quietUntilMs = noticedMs === null ? 0 : noticedMs + Math.max(cooldown, isAwaitingSuccess ? repeatAfter : 0);
  const atMs = isRepeat ? quietUntilMs : Math.max(quietUntilMs, incident.sinceMs + afterFailingFor);
  return atMs === Infinity ? null : atMs;
}

export const thresholds = defineModule({
  slot: 'notify',
  name: 'thresholds',
  description: 'Sends a "failing" notice when either threshold is met.',
  options: z.object({
    afterAttempts: z.int().min(1).optional().describe('Met when a delivery has failed this many times, or for good.'),
    afterFailingFor: duration.optional().describe('Met when the incident is this old.'),
    repeatAfter: duration.optional().describe('Sends another after this long, although no success has come between.'),
    cooldown: duration.optional().describe('The least time between two "failing" notices, whatever happens.'),
    recovered: z.boolean().optional().describe('Sends a notice when a success closes an announced incident.'),
  }),
  dueAt,
  decide(options, facts) {
    const { afterAttempts, repeatAfter = Infinity, cooldown = 0, recovered } = options;
    const { incident, noticedMs, isAwaitingSuccess } = facts.health;
    const ageMs = Math.max(facts.nowMs - incident.sinceMs, 0);
    if (facts.deliveryStatus === 'DELIVERED') {
      if (!recovered || !incident.isAnnounced) return QUIET;
      return { shouldNotify: true, reason: `a delivery succeeded after ${formatRoughly(ageMs)} of failures` };
    }

    const quietMs = noticedMs === null ? Infinity : Math.max(facts.nowMs - noticedMs, 0);
    if (quietMs < cooldown || (isAwaitingSuccess && quietMs < repeatAfter)) return QUIET;
    if (afterAttempts && hasFailedEnough(afterAttempts, facts)) {
      const how = facts.deliveryStatus === 'FAILED' ? ' for good' : '';
      return { shouldNotify: true, reason: `a delivery failed${how} at attempt ${facts.attemptNumber}` };
    }
    if (facts.nowMs < (dueAt(options, facts.health) ?? Infinity)) return QUIET;
    return { shouldNotify: true, reason: describeAge(incident, facts.nowMs) };
  },
});
