import type { Health } from '../base/health.ts';
import type { Policy } from './policy.ts';

/** Closes the incident and ends a slowdown. What was noticed is remembered, so that enabling cannot cause a flood. */
export function afterEnable(health: Health): Health {
  return { ...health, incident: null, slowedUntilMs: null };
}

/** Whether the webhook gets only one attempt at a time. */
export function isProbing({ probe }: Policy, { incident }: Health): boolean {
  return probe !== null && incident !== null && incident.failures >= probe.afterFailures;
}

/** When the webhook may next be sent to; 0 when nothing holds it back. The time may have passed. */
export function notBeforeMs(policy: Policy, health: Health): number {
  const probeMs = isProbing(policy, health) ? health.incident!.lastFailureMs + policy.probe!.everyMs : 0;
  return Math.max(probeMs, health.slowedUntilMs ?? 0);
}
