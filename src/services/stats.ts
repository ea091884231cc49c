import { badInput } from '../base/errors.ts';
import { timeOfId } from '../base/ids.ts';
import type { Session } from '../db/database.ts';
import { headsOfQueues, LATENCY_BOUNDS_MS, readCounts, type Counts, type Scope } from '../db/stats.ts';
import { OPERATOR_TENANT } from '../entities/tenant.ts';
import { hasScope, isVisibleTo, type Call } from './call.ts';
import type { TimeRange } from './conditions.ts';
import { BY_MINUTE_FOR_MS, KEPT_MS } from './stats-upkeep.ts';
import { findWebhook } from './webhooks.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const STEPS_MS = [MINUTE_MS, 5 * MINUTE_MS, HOUR_MS, 3 * HOUR_MS, 6 * HOUR_MS, DAY_MS];
const MOST_STEPS = 90;

export interface Figures {
  attempts: number;
  delivered: number;
  failedAttempts: number;
  failed: number;
  latencyP50Ms: number | null;
  latencyP95Ms: number | null;
}

export interface Stats extends Figures {
  stepSeconds: number;
  series: (Figures & { at: Date })[];
  /** Null when the caller may not see it, which looks like one that has no attempts. */
  scope: Scope | null;
}

/** Interpolates within the class that holds it. The last class has no end, so its start is given. */
function quantile(latencies: number[], attempts: number, fraction: number): number | null {
  let rank = attempts * fraction;
  for (const [index, count] of latencies.entries()) {
    const fromMs = LATENCY_BOUNDS_MS[index - 1] ?? 0;
    if (count > 0 && rank <= count)
      return Math.round(fromMs + (((LATENCY_BOUNDS_MS[index] ?? fromMs) - fromMs) * rank) / count);
    rank -= count;
  }
  return null;
}

function figuresOf(rows: Counts[]): Figures {
  const sums = rows.reduce<number[]>((total, counts) => counts.map((count, i) => count + (total[i] ?? 0)), []);
  const [delivered = 0, failedAttempts = 0, failed = 0, ...latencies] = sums;
  const attempts = delivered + failedAttempts;
  const [latencyP50Ms, latencyP95Ms] = [quantile(latencies, attempts, 0.5), quantile(latencies, attempts, 0.95)];
  return { attempts, delivered, failedAttempts, failed, latencyP50Ms, latencyP95Ms };
}

async function scopeOf(call: Call, filter: Scope): Promise<Scope | null> {
  const tenantId = filter.tenantId?.trim() ?? call.caller.tenantId;
  if (tenantId === '' || (tenantId !== null && !isVisibleTo(call.caller, { tenantId }))) return null;
  if (filter.webhookId == null) return { tenantId };
  const webhook = await findWebhook(call, filter.webhookId);
  return webhook && webhook.tenantId === (tenantId ?? webhook.tenantId) ? { webhookId: webhook.id } : null;
}

/** The rows of a scope, and those of the operator's tenant if the scope covers it and the caller may not see it. */
async function readWithHidden<Row>(
  { core, caller }: Call,
  scope: Scope | null,
  read: (session: Session, scope: Scope) => Promise<Row[]>,
): Promise<[all: Row[], hidden: Row[]]> {
  if (!scope) return [[], []];
  if (scope.tenantId || scope.webhookId || hasScope(caller, 'ADMIN')) return [await read(core.db, scope), []];
  return core.db.transaction(async (session) => {
    await session.query('set transaction isolation level repeatable read');
    return [await read(session, scope), await read(session, { tenantId: OPERATOR_TENANT })];
  });
}

export async function readStats(call: Call, filter: Scope & TimeRange): Promise<Stats> {
  const nowMs = call.core.clock.now();
  const askedUntilMs = filter.until?.getTime() ?? nowMs + 1;
  const askedSinceMs = filter.since?.getTime() ?? askedUntilMs - DAY_MS;
  if (filter.until && askedSinceMs >= askedUntilMs)
    throw badInput('filter.since', 'is not before until. Give an earlier time.');
  const untilMs = Math.min(askedUntilMs, nowMs + 1);
  const sinceMs = Math.max(askedSinceMs, nowMs - KEPT_MS);

  const finestMs = sinceMs > nowMs - BY_MINUTE_FOR_MS ? MINUTE_MS : HOUR_MS;
  const stepMs = STEPS_MS.find((ms) => ms >= finestMs && (untilMs - sinceMs) / ms <= MOST_STEPS) ?? DAY_MS;
  const startMs = sinceMs - (sinceMs % stepMs);
  const steps = Array.from({ length: Math.ceil((untilMs - startMs) / stepMs) }, (): Counts[] => []);

  const scope = await scopeOf(call, filter);
  const [all, hidden] = await readWithHidden(call, scope, (session, part) =>
    readCounts(session, part, new Date(startMs), new Date(startMs + steps.length * stepMs)),
  );
  const rows = [...all, ...hidden.map(({ at, counts }) => ({ at, counts: counts.map((count) => -count) as Counts }))];
  for (const { at, counts } of rows) steps[Math.floor((at.getTime() - startMs) / stepMs)]!.push(counts);
  return {
    ...figuresOf(rows.map(({ counts }) => counts)),
    stepSeconds: stepMs / 1000,
    series: steps.map((counts, index) => ({ ...figuresOf(counts), at: new Date(startMs + index * stepMs) })),
    scope,
  };
}

export function earliestDue(heads: { id: string; nextAttemptAt: Date | null }[]): Date | null {
  const times = heads.map(({ id, nextAttemptAt }) => nextAttemptAt ?? timeOfId(id));
  return times.reduce<Date | null>((first, time) => (first && first < time ? first : time), null);
}

export async function oldestDueAt(call: Call, { scope }: Stats): Promise<Date | null> {
  const [all, hidden] = await readWithHidden(call, scope, headsOfQueues);
  const hiddenIds = new Set(hidden.map(({ id }) => id));
  return earliestDue(all.filter(({ id }) => !hiddenIds.has(id)));
}
