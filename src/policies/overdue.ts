import type { Health } from '../base/health.ts';
import type { ModuleFault } from './contract.ts';
import type { PolicyNotice } from './decide.ts';
import type { Policy } from './policy.ts';
import { describeAge, failingMessage, type Failure } from './wording.ts';

/** When time alone brings an enabled webhook a "failing" notice; Infinity if it does not. The time may have passed. */
export function noticeDueMs(policy: Policy, health: Health, faults: ModuleFault[]): number {
  return policy.noticeByTime(health, faults) ?? Infinity;
}

/** The notice that has fallen due, and the webhook's health after it. For real delivery and simulation alike. */
export function announceOverdue(
  health: Health,
  lastFailure: Failure | null,
  nowMs: number,
): { notice: PolicyNotice; health: Health } {
  const incident = health.incident!;
  return {
    notice: { kind: 'FAILING', message: failingMessage(describeAge(incident, nowMs), lastFailure) },
    health: { ...health, incident: { ...incident, isAnnounced: true }, noticedMs: nowMs, isAwaitingSuccess: true },
  };
}
