import { formatRoughly } from '../base/duration.ts';
import type { Health, Incident } from '../base/health.ts';
import type { Outcome } from '../base/outcome.ts';
import type { AttemptFacts, ModuleFault, SlotDecisions } from './contract.ts';
import { ruleFor, type Policy, type Rule } from './policy.ts';
import {
  describeFailure,
  disabledMessage,
  failingMessage,
  HAS_DISABLED,
  recoveredMessage,
  withReasons,
} from './wording.ts';

/** One attempt that has ended. A batch is one attempt of one delivery. */
export interface Facts {
  eventType: string;
  /** From 1, within the cycle. */
  attemptNumber: number;
  /** When this delivery last failed, in any cycle. */
  previousFailureMs: number | null;
  outcome: Pick<Outcome, 'status' | 'errorCode' | 'headers'>;
  /** Before this attempt. */
  health: Health;
  /** A disabled webhook is not disabled again and raises no notice. */
  isDisabled: boolean;
  /** An answer from the old URL neither disables nor slows the webhook. */
  hasUrlChanged: boolean;
  /** The end of the attempt. */
  nowMs: number;
  random: number;
}

export interface PolicyNotice {
  kind: 'FAILING' | 'DISABLED' | 'RECOVERED';
  message: string;
}

export interface Verdict {
  status: 'DELIVERED' | 'ATTEMPTING' | 'FAILED';
  /** Set exactly when the status is ATTEMPTING. */
  retryAtMs: number | null;
  reason: string;
  /** The `byEventType` pattern that applied. */
  rule: string | null;
  /** The object that was passed in, when nothing changed. */
  health: Health;
  /** Set when this attempt disables the webhook. */
  disableReason: string | null;
  notices: PolicyNotice[];
  faults: ModuleFault[];
}

/** The statuses that speak for the whole receiver, and not for one request. */
const OVERLOADED = [429, 503];
const BLOCKED: SlotDecisions['responses'] = { action: 'fail', reason: 'a blocked address is terminal' };
const TOO_LARGE: SlotDecisions['responses'] = { action: 'fail', reason: 'a retry would be as large' };

/** Everything that follows from one attempt, for real delivery and simulation alike. Pure; never throws. */
export function decide(policy: Policy, facts: Facts): Verdict {
  const rule = ruleFor(policy, facts.eventType);
  return facts.outcome.errorCode === null ? afterSuccess(policy, rule, facts) : afterFailure(policy, rule, facts);
}

function afterSuccess(policy: Policy, rule: Rule, facts: Facts): Verdict {
  const { health } = facts;
  const verdict: Verdict = {
    status: 'DELIVERED',
    retryAtMs: null,
    reason: 'Delivered',
    rule: rule.match,
    health,
    disableReason: null,
    notices: [],
    faults: [],
  };
  // A request that was already in flight does not cut a slowdown short.
  const slowedUntilMs = (health.slowedUntilMs ?? 0) > facts.nowMs ? health.slowedUntilMs : null;
  if (!health.incident && !health.isAwaitingSuccess && slowedUntilMs === health.slowedUntilMs) return verdict;

  verdict.health = { ...health, incident: null, isAwaitingSuccess: false, slowedUntilMs };
  if (health.incident && !facts.isDisabled) {
    const reason = noticeReason(policy, factsForModules(facts, health.incident), verdict);
    if (reason !== null) verdict.notices.push({ kind: 'RECOVERED', message: recoveredMessage(reason) });
  }
  return verdict;
}

/** The failures that no `responses` module is asked about. */
function terminalFailure(policy: Policy, { errorCode }: Facts['outcome']): SlotDecisions['responses'] | null {
  if (errorCode === 'TOO_LARGE') return TOO_LARGE;
  return errorCode === 'BLOCKED_ADDRESS' && policy.blockedAddress === 'fail' ? BLOCKED : null;
}

function afterFailure(policy: Policy, rule: Rule, facts: Facts): Verdict {
  const { outcome, nowMs } = facts;
  const incident = countFailure(facts);
  const shown = factsForModules(facts, incident);
  const faults: ModuleFault[] = [];
  const response = terminalFailure(policy, outcome) ?? rule.responses(shown, faults);
  const { status, retryAtMs, reason } = nextStep(rule, shown, response, faults);
  const verdict: Verdict = {
    status,
    retryAtMs,
    reason,
    rule: rule.match,
    health: { ...facts.health, incident },
    disableReason: null,
    notices: [],
    faults,
  };

  if (response.retryAfterMs && OVERLOADED.includes(outcome.status) && !facts.hasUrlChanged) {
    verdict.health.slowedUntilMs = Math.max(facts.health.slowedUntilMs ?? 0, nowMs + response.retryAfterMs);
  }
  if (!facts.isDisabled) {
    const disableReason = facts.hasUrlChanged ? null : reasonToDisable(policy, shown, response, faults);
    if (disableReason === null) announceFailing(policy, shown, verdict);
    else announceDisabled(policy, shown, verdict, disableReason);
    if (verdict.notices.length > 0) incident.isAnnounced = true;
  }
  for (const { slot, module } of faults) verdict.reason += `; the ${slot} module "${module}" failed and fell back`;
  return verdict;
}

function countFailure({ health: { incident }, previousFailureMs, nowMs }: Facts): Incident {
  if (!incident) return { sinceMs: nowMs, lastFailureMs: nowMs, failures: 1, deliveries: 1, isAnnounced: false };
  const isNewDelivery = previousFailureMs === null || previousFailureMs < incident.sinceMs;
  return {
    ...incident,
    // Attempts made side by side may be decided out of order. Each must fall inside the incident to be counted once.
    sinceMs: Math.min(incident.sinceMs, nowMs),
    lastFailureMs: Math.max(incident.lastFailureMs, nowMs),
    failures: incident.failures + 1,
    deliveries: incident.deliveries + Number(isNewDelivery),
  };
}

/** A frozen copy, so that a module can change neither what we keep nor what the next module sees. */
function factsForModules(facts: Facts, incident: Incident): AttemptFacts {
  const { eventType, attemptNumber, outcome, health, nowMs, random } = facts;
  const headers = Object.freeze({ ...outcome.headers });
  return Object.freeze({
    eventType,
    attemptNumber,
    response: Object.freeze({ status: outcome.status, errorCode: outcome.errorCode, headers }),
    health: Object.freeze({ ...health, incident: Object.freeze({ ...incident }) }),
    nowMs,
    random,
  });
}

function nextStep(
  rule: Rule,
  facts: AttemptFacts,
  response: SlotDecisions['responses'],
  faults: ModuleFault[],
): Pick<Verdict, 'status' | 'retryAtMs' | 'reason'> {
  const failure = describeFailure(facts.response);
  const backoff = response.action === 'fail' ? { delayMs: null, reason: '' } : rule.backoff(facts, faults);
  // Whether the webhook really is disabled is settled later, and said then.
  const reasons = [response.action === 'disable' ? '' : response.reason, backoff.reason];
  if (backoff.delayMs === null) {
    return { status: 'FAILED', retryAtMs: null, reason: withReasons(`Gave up after ${failure}`, ...reasons) };
  }
  const waitMs = Math.max(backoff.delayMs, response.retryAfterMs ?? 0);
  if (waitMs > backoff.delayMs) reasons.push('lengthened by Retry-After');
  const reason = withReasons(`Retry in ${formatRoughly(waitMs)} after ${failure}`, ...reasons);
  return { status: 'ATTEMPTING', retryAtMs: facts.nowMs + waitMs, reason };
}

function reasonToDisable(
  policy: Policy,
  facts: AttemptFacts,
  response: SlotDecisions['responses'],
  faults: ModuleFault[],
): string | null {
  const decision =
    response.action === 'disable' ? { ...response, shouldDisable: true } : policy.disable?.(facts, faults);
  return decision?.shouldDisable ? decision.reason || describeFailure(facts.response) : null;
}

function noticeReason(policy: Policy, facts: AttemptFacts, verdict: Verdict): string | null {
  const decision = policy.notify?.(Object.freeze({ deliveryStatus: verdict.status, ...facts }), verdict.faults);
  return decision?.shouldNotify ? decision.reason : null;
}

function announceFailing(policy: Policy, facts: AttemptFacts, verdict: Verdict): void {
  const reason = noticeReason(policy, facts, verdict);
  if (reason === null) return;
  verdict.notices.push({ kind: 'FAILING', message: failingMessage(reason, facts.response) });
  verdict.health.noticedMs = facts.nowMs;
  verdict.health.isAwaitingSuccess = true;
}

function announceDisabled(policy: Policy, facts: AttemptFacts, verdict: Verdict, reason: string): void {
  verdict.disableReason = reason;
  verdict.reason += withReasons(HAS_DISABLED, reason);
  verdict.notices.push({ kind: 'DISABLED', message: disabledMessage(policy.whileDisabled, reason, facts) });
}
