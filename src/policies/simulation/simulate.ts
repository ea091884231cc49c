import { setImmediate } from 'node:timers/promises';
import type { Random } from '../../base/clock.ts';
import { formatDuration, parseDuration } from '../../base/duration.ts';
import { badInput } from '../../base/errors.ts';
import { checkEventType } from '../../base/event-types.ts';
import { HEALTHY } from '../../base/health.ts';
import type { ModuleFault } from '../contract.ts';
import { decide, type Facts, type PolicyNotice, type Verdict } from '../decide.ts';
import { announceOverdue, noticeDueMs } from '../overdue.ts';
import { isProbing, notBeforeMs } from '../pacing.ts';
import { ruleFor, type Policy } from '../policy.ts';
import { NO_JITTER } from '../schedule.ts';
import { answerAt, checkScript, type ScriptStep } from './script.ts';
import { keepFirstFaults, Timeline, type Simulation } from './timeline.ts';

export interface Scenario {
  script: readonly ScriptStep[];
  eventType?: string | null;
  /** Left out, there is one event. */
  eventEveryMs?: number | null;
  /** Left out, the script's length and 10 days for a stream of events, or a year for one event. */
  durationMs?: number | null;
  /** The date at which the run begins, which notices and modules see. */
  startMs?: number;
  /** Without this or `random`, there is no jitter. */
  seed?: number | null;
  random?: Random;
}

interface Delivery {
  event: number;
  attempts: number;
  previousFailureMs: number | null;
  /** When its next attempt is due, when its request ends, or when it is halted, by the queue that holds it. */
  atMs: number;
}

interface Request {
  delivery: Delivery;
  startMs: number;
  outcome: Facts['outcome'];
}

const MAX_STEPS = 50_000;
const STEPS_IN_A_TURN = 500;
const STREAM_MS = parseDuration('10d');
const SINGLE_MS = parseDuration('365d');

/** A linear congruential generator, which is enough for jitter. */
function seeded(seed: number): Random {
  let state = seed;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

/**
 * One webhook on a clock that jumps to whichever comes first: the end of a request, the start of an attempt, the end
 * of a hold, a new event, or a notice by time. Answers take no time, except a timeout. Nobody enables the webhook again.
 */
class Run {
  private readonly timeline = new Timeline();
  private readonly faults: ModuleFault[] = [];
  private readonly ended = { DELIVERED: 0, FAILED: 0 };
  /** Each queue is in order of `atMs`. */
  private readonly due: Delivery[] = [];
  private readonly held: Delivery[] = [];
  private readonly requests: Request[] = [];
  private health = HEALTHY;
  private disabledAtMs: number | null = null;
  private lastRequest?: Request;
  private events = 0;
  private nowMs: number;

  constructor(
    private readonly policy: Policy,
    private readonly scenario: Scenario & { eventType: string; startMs: number; random: Random },
  ) {
    this.nowMs = scenario.startMs;
  }

  *play(durationMs: number): Generator<void, Simulation> {
    for (let steps = 1; steps <= MAX_STEPS; steps++) {
      if (steps % STEPS_IN_A_TURN === 0) yield;
      const [atMs, act] = this.next();
      if (atMs > this.scenario.startMs + durationMs) return this.result(false);
      this.nowMs = atMs;
      act();
    }
    return this.result(true);
  }

  private get elapsedMs(): number {
    return this.nowMs - this.scenario.startMs;
  }

  private next(): [atMs: number, act: () => void] {
    const { startMs, eventEveryMs } = this.scenario;
    const isProbeOut = this.requests.length > 0 && isProbing(this.policy, this.health);
    const dueMs = isProbeOut ? Infinity : (this.due[0]?.atMs ?? Infinity);
    const candidates: [number, () => void][] = [
      [this.requests[0]?.delivery.atMs ?? Infinity, () => this.finish(this.requests.shift()!)],
      [Math.max(dueMs, notBeforeMs(this.policy, this.health), this.nowMs), () => this.send(this.due.shift()!)],
      [this.held[0]?.atMs ?? Infinity, () => this.endHold(this.held.shift()!)],
      [this.events === 0 ? startMs : startMs + this.events * (eventEveryMs ?? Infinity), () => this.publish()],
      [Math.max(this.noticeDueMs(), this.nowMs), () => this.announce()],
    ];
    return candidates.reduce((first, other) => (other[0] < first[0] ? other : first));
  }

  private noticeDueMs(): number {
    const faults: ModuleFault[] = [];
    const atMs = this.disabledAtMs === null ? noticeDueMs(this.policy, this.health, faults) : Infinity;
    keepFirstFaults(this.faults, faults);
    return atMs;
  }

  private announce(): void {
    const { outcome, delivery } = this.lastRequest!;
    const { notice, health } = announceOverdue(this.health, outcome, this.nowMs);
    this.health = health;
    this.addNotice(delivery.event, notice);
  }

  private addNotice(event: number, { kind, message }: PolicyNotice): void {
    this.timeline.add({ elapsedMs: this.elapsedMs, kind: 'NOTICE', event, message, noticeKind: kind });
  }

  private publish(): void {
    const delivery: Delivery = { event: ++this.events, attempts: 0, previousFailureMs: null, atMs: this.nowMs };
    if (this.disabledAtMs === null) this.enqueue(delivery);
    else this.setAside(delivery, this.policy.whileDisabled.newEvents);
  }

  private enqueue(delivery: Delivery): void {
    let [low, high] = [0, this.due.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.due[middle]!.atMs <= delivery.atMs) low = middle + 1;
      else high = middle;
    }
    this.due.splice(low, 0, delivery);
  }

  private send(delivery: Delivery): void {
    const request = { delivery, startMs: this.nowMs, outcome: answerAt(this.scenario.script, this.elapsedMs) };
    if (request.outcome.errorCode !== 'TIMEOUT') return this.finish(request);
    delivery.atMs = this.nowMs + ruleFor(this.policy, this.scenario.eventType).timeoutMs;
    this.requests.push(request);
  }

  private finish(request: Request): void {
    const { delivery, outcome } = request;
    const verdict = decide(this.policy, {
      eventType: this.scenario.eventType,
      attemptNumber: ++delivery.attempts,
      previousFailureMs: delivery.previousFailureMs,
      outcome,
      health: this.health,
      isDisabled: this.disabledAtMs !== null,
      hasUrlChanged: false,
      nowMs: this.nowMs,
      random: this.scenario.random(),
    });
    this.health = verdict.health;
    this.lastRequest = request;
    this.record(request, verdict);

    if (verdict.status === 'ATTEMPTING') {
      this.enqueue({ ...delivery, previousFailureMs: this.nowMs, atMs: verdict.retryAtMs! });
    } else this.ended[verdict.status]++;
    if (verdict.disableReason !== null) this.disabledAtMs = this.elapsedMs;
    if (this.disabledAtMs === null) return;
    for (const waiting of this.due.splice(0)) this.setAside(waiting, this.policy.whileDisabled.waiting);
  }

  private record({ delivery: { event, attempts }, startMs, outcome }: Request, verdict: Verdict): void {
    const { elapsedMs, timeline } = this;
    timeline.add({
      elapsedMs: startMs - this.scenario.startMs,
      kind: 'ATTEMPT',
      event,
      message: verdict.reason,
      attempt: { number: attempts, status: outcome.status, errorCode: outcome.errorCode, result: verdict.status },
    });
    if (verdict.disableReason !== null) {
      timeline.add({ elapsedMs, kind: 'DISABLED', event, message: verdict.disableReason });
    }
    for (const notice of verdict.notices) this.addNotice(event, notice);
    keepFirstFaults(this.faults, verdict.faults);
  }

  private setAside(delivery: Delivery, how: Policy['whileDisabled']['newEvents']): void {
    if (how === 'hold') {
      this.held.push({ ...delivery, atMs: this.nowMs + this.policy.whileDisabled.holdForMs });
      return;
    }
    const kind = how === 'skip' ? 'SKIPPED' : 'HALTED';
    this.timeline.add({ elapsedMs: this.elapsedMs, kind, event: delivery.event, message: 'The webhook is disabled' });
  }

  private endHold({ event }: Delivery): void {
    const message = `Held for ${formatDuration(this.policy.whileDisabled.holdForMs)}`;
    this.timeline.add({ elapsedMs: this.elapsedMs, kind: 'HALTED', event, message });
  }

  private result(isCutShort: boolean): Simulation {
    const { timeline, elapsedMs, disabledAtMs, faults } = this;
    const totals = {
      events: this.events,
      attempts: timeline.countOf('ATTEMPT'),
      notices: timeline.countOf('NOTICE'),
      delivered: this.ended.DELIVERED,
      failed: this.ended.FAILED,
      halted: timeline.countOf('HALTED'),
      skipped: timeline.countOf('SKIPPED'),
      waiting: this.due.length + this.held.length + this.requests.length,
    };
    return { ...timeline.result(), isCutShort, elapsedMs, disabledAtMs, totals, faults };
  }
}

function checkLength(field: string, ms: number | null | undefined): void {
  if (ms != null && !(Number.isFinite(ms) && ms > 0)) throw badInput(field, 'must be longer than 0s');
}

function start(policy: Policy, scenario: Scenario): Generator<void, Simulation> {
  const { script, eventEveryMs, durationMs, startMs = 0, seed } = scenario;
  checkScript(script);
  checkLength('eventEvery', eventEveryMs);
  checkLength('duration', durationMs);
  const eventType = checkEventType('eventType', scenario.eventType ?? 'example.event');
  const random = scenario.random ?? (seed == null ? () => NO_JITTER : seeded(seed));
  const scriptMs = script.reduce((sum, { forMs }) => sum + (forMs ?? 0), 0);
  const run = new Run(policy, { ...scenario, eventType, startMs, random });
  return run.play(durationMs ?? scriptMs + (eventEveryMs ? STREAM_MS : SINGLE_MS));
}

/** Plays a scripted receiver against a policy, on the decision code of real delivery. */
export function simulateScript(policy: Policy, scenario: Scenario): Simulation {
  const run = start(policy, scenario);
  for (let step = run.next(); ; step = run.next()) if (step.done) return step.value;
}

/** As `simulateScript`, for a process that has deliveries to send meanwhile. */
export async function simulateYielding(policy: Policy, scenario: Scenario): Promise<Simulation> {
  const run = start(policy, scenario);
  for (let step = run.next(); ; step = run.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}
