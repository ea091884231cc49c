import type { RequestContext } from '../../api/index.ts';
import { badInput, Refusal } from '../../base/errors.ts';
import { Conditions, type TimeRange } from '../../db/conditions.ts';
import {
  keepFor,
  parseScript,
  Replay,
  simulateYielding,
  type Finding,
  type Policy,
  type RecordedAttempt,
  type ReplayReport,
  type Simulation,
} from '../../policies/index.ts';
import { keepFirstFaults } from '../../policies/simulation/timeline.ts';
import { HAS_DISABLED } from '../../policies/wording.ts';
import { draftPolicy, newestCatalog, requirePolicy } from '../policy-store/index.ts';
import type { SimulationContext } from './deps.ts';
import { scanAttempts, type LoggedAttempt } from './sql/recorded-attempts.ts';

const MAX_ATTEMPTS = 500_000;
const BUDGET_MS = 10_000;
/** Each holds a database connection. */
const REPLAYS_AT_ONCE = 3;

/** A draft, or else an existing policy. */
interface Subject {
  name?: string | null;
  definition?: string | null;
}

interface ScriptRequest extends Subject {
  script: string;
  eventType?: string | null;
  eventEvery?: number | null;
  duration?: number | null;
  startAt?: Date | null;
  seed?: number | null;
}

interface ReplayRequest extends Subject, TimeRange {
  tenantId?: string | null;
  webhookId?: string | null;
  decidedBy?: string | null;
}

export interface ReplayResult extends Omit<ReplayReport, 'notices'> {
  notices: Record<'failing' | 'disabled' | 'recovered', Finding>;
  deleted: { deliveries: number; attempts: number };
  cutShortAt: Date | null;
}

async function policyOf(context: SimulationContext, { name, definition }: Subject): Promise<Policy> {
  if (definition != null) return draftPolicy(context, definition, name);
  if (name == null) throw badInput('definition', 'give a draft here, or the name of a policy as name.');
  return requirePolicy(await newestCatalog(context), 'name', name);
}

export async function simulatePolicy(context: SimulationContext, request: ScriptRequest): Promise<Simulation> {
  const { script, eventType, eventEvery, duration, startAt, seed } = request;
  return simulateYielding(await policyOf(context, request), {
    script: parseScript(script),
    eventType,
    eventEveryMs: eventEvery,
    durationMs: duration,
    startMs: startAt?.getTime() ?? context.deps.clock.now(),
    seed,
  });
}

function recordedOf(logged: LoggedAttempt): RecordedAttempt {
  const failure = logged.willRetry ? 'ATTEMPTING' : 'FAILED';
  return {
    ...logged,
    headers: JSON.parse(logged.headers) as Record<string, string>,
    decided: { status: logged.errorCode ? failure : 'DELIVERED', hasDisabled: logged.reason.includes(HAS_DISABLED) },
  };
}

async function replay({ deps }: RequestContext, policy: Policy, request: ReplayRequest): Promise<ReplayResult> {
  const { since, until, tenantId, webhookId } = request;
  const decidedBy = request.decidedBy?.trim();
  const nowMs = deps.clock.now();
  const endsAt = performance.now() + BUDGET_MS;
  const decisions = new Replay(policy);
  const result: Pick<ReplayResult, 'deleted' | 'cutShortAt' | 'faults'> = {
    deleted: { deliveries: 0, attempts: 0 },
    cutShortAt: null,
    faults: [],
  };

  function applyRetention({ tenantId, webhookId, isDelivered, finishedMs, ...attempt }: LoggedAttempt): void {
    if (finishedMs === null) return;
    const { keepMs, faults } = keepFor(policy, { tenantId, webhookId, status: isDelivered ? 'DELIVERED' : 'FAILED' });
    keepFirstFaults(result.faults, faults);
    if (keepMs === null || finishedMs + keepMs > nowMs) return;
    result.deleted.attempts++;
    if (attempt.timeMs === finishedMs && attempt.cycle === attempt.lastCycle) result.deleted.deliveries++;
  }

  const where = new Conditions().given('created_at >= ?', since).given('created_at < ?', until);
  let read = 0;
  await scanAttempts(deps.db, where.idIs('tenant_id', tenantId).idIs('webhook_id', webhookId), (attempts) => {
    if (read >= MAX_ATTEMPTS || (read > 0 && performance.now() > endsAt)) {
      result.cutShortAt = new Date(attempts[0]!.timeMs);
      return false;
    }
    read += attempts.length;
    for (const attempt of attempts) {
      if (decidedBy && attempt.policyName !== decidedBy) continue;
      decisions.add(recordedOf(attempt));
      applyRetention(attempt);
    }
    return true;
  });
  const report = decisions.report(Math.min((result.cutShortAt ?? until)?.getTime() ?? nowMs, nowMs));
  keepFirstFaults(result.faults, report.faults);
  const { FAILING: failing, DISABLED: disabled, RECOVERED: recovered } = report.notices;
  return { ...report, ...result, notices: { failing, disabled, recovered } };
}

export async function replayPolicy(context: SimulationContext, request: ReplayRequest): Promise<ReplayResult> {
  const { since, until } = request;
  if (since && until && since >= until) throw badInput('until', 'must be later than since.');
  const policy = await policyOf(context, request);
  const replays = context.deps.runningReplays;
  if (replays.count >= REPLAYS_AT_ONCE) {
    throw new Refusal('LIMIT_EXCEEDED', `${REPLAYS_AT_ONCE} replays are running. Try again in a few seconds.`);
  }
  replays.count++;
  return replay(context, policy, request).finally(() => replays.count--);
}
