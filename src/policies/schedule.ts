import { HEALTHY } from '../base/health.ts';
import { decide, type Facts } from './decide.ts';
import type { Policy } from './policy.ts';

export interface ScheduledAttempt {
  number: number;
  /** Since the attempt before; 0 for the first. */
  delaySeconds: number;
  elapsedSeconds: number;
}

/** A custom module may never give up. */
const MAX_ATTEMPTS = 1000;
/** Jitter is plus or minus, so the middle of the range moves nothing. */
export const NO_JITTER = 0.5;

const FAILURES: Facts['outcome'][] = [
  { status: 500, errorCode: 'HTTP_STATUS', headers: {} },
  { status: 503, errorCode: 'HTTP_STATUS', headers: {} },
  { status: 0, errorCode: 'CONNECTION', headers: {} },
];

/** The attempts made, before jitter, for a failure that the policy retries. Without a type, no override applies. */
export function scheduleOf(policy: Policy, eventType?: string): ScheduledAttempt[] {
  let schedule: ScheduledAttempt[] = [];
  for (const outcome of FAILURES) if (schedule.length <= 1) schedule = scheduleFor(outcome, policy, eventType);
  return schedule;
}

function scheduleFor(outcome: Facts['outcome'], policy: Policy, eventType?: string): ScheduledAttempt[] {
  const applied = eventType === undefined ? { ...policy, overrides: [] } : policy;
  const schedule: ScheduledAttempt[] = [];
  let health = HEALTHY;
  let previousFailureMs: number | null = null;
  let nowMs: number | null = 0;
  while (nowMs !== null && schedule.length < MAX_ATTEMPTS) {
    const number = schedule.length + 1;
    schedule.push({ number, delaySeconds: (nowMs - (previousFailureMs ?? 0)) / 1000, elapsedSeconds: nowMs / 1000 });
    const verdict = decide(applied, {
      eventType: eventType ?? '',
      attemptNumber: number,
      previousFailureMs,
      outcome,
      health,
      isDisabled: false,
      hasUrlChanged: false,
      nowMs,
      random: NO_JITTER,
    });
    previousFailureMs = nowMs;
    health = verdict.health;
    nowMs = verdict.retryAtMs;
  }
  return schedule;
}
