import { HEALTHY, type Health } from '../../base/health.ts';
import { isUnsent, type AttemptError } from '../../base/outcome.ts';
import type { ModuleFault } from '../contract.ts';
import { decide, type PolicyNotice, type Verdict } from '../decide.ts';
import { announceOverdue, noticeDueMs } from '../overdue.ts';
import { afterEnable } from '../pacing.ts';
import type { Policy } from '../policy.ts';
import { NO_JITTER } from '../schedule.ts';
import { keepFirstFaults } from './timeline.ts';

export interface RecordedAttempt {
  webhookId: string;
  deliveryId: string;
  /** The members of one request count as one failure. No other attempt of their webhook may come between them. */
  batchId?: string | null;
  eventType: string;
  cycle: number;
  number: number;
  status: number;
  errorCode: AttemptError | null;
  headers: Record<string, string>;
  /** The end of the attempt. */
  timeMs: number;
  /** Tells a request that was in flight when the webhook was disabled from one made after it was enabled. */
  latencyMs?: number;
  /** What was really decided. */
  decided: { status: Verdict['status']; hasDisabled?: boolean };
}

/** The recorded attempt at which the draft acts, and the draft's reason. */
export interface ReplaySample {
  webhookId: string;
  deliveryId: string;
  attemptNumber: number;
  timeMs: number;
  reason: string;
}

export interface Finding {
  count: number;
  /** The first few. */
  samples: ReplaySample[];
}

export interface ReplayReport {
  attempts: number;
  /** Recorded attempts that the draft would not have made, having given up or disabled the webhook. */
  attemptsAvoided: number;
  /** Deliveries that the draft gives up and that in fact succeeded later. */
  givenUpButDelivered: Finding;
  /** Deliveries that the draft gives up sooner, and that in fact failed too. */
  givenUpSooner: Finding;
  /** Deliveries that the draft gives up, and whose real end is not among the attempts replayed. */
  givenUpUnfinished: Finding;
  /** Deliveries that really failed and that the draft tries again, with an outcome that nobody knows. */
  keptTrying: Finding;
  /** Every time that the draft disables a webhook. */
  disabled: Finding;
  /** Times that a webhook really was disabled while the draft leaves it enabled. */
  spared: Finding;
  /** Deliveries that in fact succeeded while the draft has their webhook disabled. */
  deliveredWhileDisabled: Finding;
  /** Every notice that the draft sends. */
  notices: Record<PolicyNotice['kind'], Finding>;
  /** The first of each module. */
  faults: ModuleFault[];
}

/** A webhook as the draft would have it. One that has never failed has no state. */
interface WebhookState {
  health: Health;
  /** The deliveries that have failed in the open incident. */
  failing: Set<string>;
  disableReason: string | null;
  reallyDisabledMs: number | null;
  lastDecided?: RecordedAttempt;
  lastBatch?: { key: string; verdict: Verdict };
}

const MAX_SAMPLES = 20;
/** Between two attempts of a webhook. A custom module may ask for one every millisecond. */
const MAX_NOTICES_IN_A_GAP = 1000;

function emptyFinding(): Finding {
  return { count: 0, samples: [] };
}

function sampleOf({ webhookId, deliveryId, number, timeMs }: RecordedAttempt, reason: string): ReplaySample {
  return { webhookId, deliveryId, attemptNumber: number, timeMs, reason };
}

function note(finding: Finding, sample: ReplaySample): void {
  if (++finding.count <= MAX_SAMPLES) finding.samples.push(sample);
}

/**
 * Asks a draft about recorded attempts, which must come in order of time. Each keeps its recorded time and answer:
 * what a receiver would have said at another time is unknown. Every webhook starts healthy. Memory grows only with the
 * deliveries that are failing at once.
 */
export class Replay {
  private readonly webhooks = new Map<string, WebhookState>();
  /** By delivery and cycle: where the draft gave up, until the record shows how the cycle really ended. */
  private readonly givenUp = new Map<string, ReplaySample>();
  private readonly found: Omit<ReplayReport, 'givenUpUnfinished'> = {
    attempts: 0,
    attemptsAvoided: 0,
    givenUpButDelivered: emptyFinding(),
    givenUpSooner: emptyFinding(),
    keptTrying: emptyFinding(),
    disabled: emptyFinding(),
    spared: emptyFinding(),
    deliveredWhileDisabled: emptyFinding(),
    notices: { FAILING: emptyFinding(), DISABLED: emptyFinding(), RECOVERED: emptyFinding() },
    faults: [],
  };

  constructor(private readonly draft: Policy) {}

  add(attempt: RecordedAttempt): void {
    const cycleKey = `${attempt.deliveryId} ${attempt.cycle}`;
    // These end a delivery, but are no answer from a receiver.
    if (isUnsent(attempt.errorCode)) return this.settleGivenUp(cycleKey, 'FAILED');
    this.found.attempts++;
    const webhook = this.stateBefore(attempt);
    this.passTime(webhook, attempt.timeMs);

    const verdict = this.givenUp.has(cycleKey) ? null : this.verdictFor(attempt, webhook);
    if (verdict) this.compare(attempt, verdict, cycleKey);
    else this.avoid(attempt, webhook, cycleKey);

    if (attempt.decided.hasDisabled && webhook.reallyDisabledMs === null) {
      webhook.reallyDisabledMs = attempt.timeMs;
      if (webhook.disableReason === null) note(this.found.spared, sampleOf(attempt, verdict?.reason ?? 'Not sent'));
    }
    if (webhook.health !== HEALTHY || webhook.reallyDisabledMs !== null) this.webhooks.set(attempt.webhookId, webhook);
  }

  /** Notices by time go on after the last attempt, until the end of the range. */
  report(untilMs = -Infinity): ReplayReport {
    for (const webhook of this.webhooks.values()) this.passTime(webhook, untilMs);
    const givenUpUnfinished = emptyFinding();
    for (const sample of this.givenUp.values()) note(givenUpUnfinished, sample);
    return { ...structuredClone(this.found), givenUpUnfinished };
  }

  /** Sends the notices that fall due before `untilMs` with no attempt to bring them. */
  private passTime(webhook: WebhookState, untilMs: number): void {
    const { lastDecided } = webhook;
    if (!lastDecided || webhook.disableReason !== null) return;
    const faults: ModuleFault[] = [];
    for (let count = 0; count < MAX_NOTICES_IN_A_GAP; count++) {
      const timeMs = Math.max(noticeDueMs(this.draft, webhook.health, faults), lastDecided.timeMs);
      if (timeMs >= untilMs) break;
      const { notice, health } = announceOverdue(webhook.health, lastDecided, timeMs);
      webhook.health = health;
      note(this.found.notices.FAILING, { ...sampleOf(lastDecided, notice.message), timeMs });
    }
    keepFirstFaults(this.found.faults, faults);
  }

  private stateBefore({ webhookId, timeMs, latencyMs = 0 }: RecordedAttempt): WebhookState {
    const known = this.webhooks.get(webhookId);
    // A request that left after the real disabling shows that someone enabled the webhook.
    if (known && timeMs - latencyMs <= (known.reallyDisabledMs ?? Infinity)) return known;
    if (known?.disableReason === null) return { ...known, reallyDisabledMs: null };
    const health = known ? afterEnable(known.health) : HEALTHY;
    return { health, failing: new Set(), disableReason: null, reallyDisabledMs: null };
  }

  /** Null when the draft has the webhook disabled. */
  private verdictFor(attempt: RecordedAttempt, webhook: WebhookState): Verdict | null {
    const key = attempt.batchId && `${attempt.batchId} ${attempt.number}`;
    if (key && key === webhook.lastBatch?.key) return webhook.lastBatch.verdict;
    if (webhook.disableReason !== null) return null;

    const id = attempt.batchId ?? attempt.deliveryId;
    const verdict = decide(this.draft, {
      eventType: attempt.eventType,
      attemptNumber: attempt.number,
      previousFailureMs: webhook.failing.has(id) ? webhook.health.incident!.lastFailureMs : null,
      outcome: attempt,
      health: webhook.health,
      isDisabled: false,
      hasUrlChanged: false,
      nowMs: attempt.timeMs,
      random: NO_JITTER,
    });
    if (key) webhook.lastBatch = { key, verdict };
    webhook.lastDecided = attempt;
    webhook.health = verdict.health;
    webhook.disableReason = verdict.disableReason;
    if (verdict.health.incident) webhook.failing.add(id);
    else webhook.failing.clear();

    if (verdict.disableReason !== null) note(this.found.disabled, sampleOf(attempt, verdict.disableReason));
    for (const { kind, message } of verdict.notices) note(this.found.notices[kind], sampleOf(attempt, message));
    keepFirstFaults(this.found.faults, verdict.faults);
    return verdict;
  }

  private compare(attempt: RecordedAttempt, { status, reason }: Verdict, cycleKey: string): void {
    if (status === attempt.decided.status) return;
    if (status === 'FAILED') this.givenUp.set(cycleKey, sampleOf(attempt, reason));
    if (status === 'ATTEMPTING') note(this.found.keptTrying, sampleOf(attempt, reason));
  }

  private avoid(attempt: RecordedAttempt, { disableReason }: WebhookState, cycleKey: string): void {
    const { status } = attempt.decided;
    this.found.attemptsAvoided++;
    if (this.givenUp.has(cycleKey)) this.settleGivenUp(cycleKey, status);
    else if (status === 'DELIVERED') note(this.found.deliveredWhileDisabled, sampleOf(attempt, disableReason!));
  }

  private settleGivenUp(cycleKey: string, realStatus: Verdict['status']): void {
    const sample = this.givenUp.get(cycleKey);
    if (!sample || realStatus === 'ATTEMPTING') return;
    note(realStatus === 'DELIVERED' ? this.found.givenUpButDelivered : this.found.givenUpSooner, sample);
    this.givenUp.delete(cycleKey);
  }
}
