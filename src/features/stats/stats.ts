import { hasScope, isVisibleTo, type RequestContext } from '../../api/index.ts';
import { badInput } from '../../base/errors.ts';
import { timeOfId } from '../../base/ids.ts';
import { MOST_STILL_FAILED } from '../../base/still-failed.ts';
import type { TimeRange } from '../../db/conditions.ts';
import type { Session } from '../../db/database.ts';
import { OPERATOR_TENANT } from '../../entities/tenant.ts';
import { findWebhook } from '../webhooks/index.ts';
import {
  countStillFailed,
  headsOfQueues,
  LATENCY_BOUNDS_MS,
  readCounts,
  useOneSnapshot,
  type Counts,
  type StatsScope,
} from './sql/stats.ts';
import { BY_MINUTE_FOR_MS, KEPT_MS } from './upkeep.ts';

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
  /** Null when the caller may not see the tenant or webhook. Its figures are then those of one with no attempts. */
  scope: StatsScope | null;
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

async function scopeOf(context: RequestContext, filter: StatsScope): Promise<StatsScope | null> {
  const tenantId = filter.tenantId?.trim() ?? context.caller.tenantId;
  if (tenantId === '' || (tenantId !== null && !isVisibleTo(context.caller, { tenantId }))) return null;
  if (filter.webhookId == null) return { tenantId };
  const webhook = await findWebhook(context, filter.webhookId);
  return webhook && webhook.tenantId === (tenantId ?? webhook.tenantId) ? { webhookId: webhook.id } : null;
}

/** The rows of a scope, and those of the operator's tenant if the scope covers it and the caller may not see it. */
async function readWithHidden<Row>(
  { deps, caller }: RequestContext,
  scope: StatsScope | null,
  read: (session: Session, scope: StatsScope) => Promise<Row[]>,
): Promise<[all: Row[], hidden: Row[]]> {
  if (!scope) return [[], []];
  if (scope.tenantId || scope.webhookId || hasScope(caller, 'ADMIN')) return [await read(deps.db, scope), []];
  return deps.db.transaction(async (session) => {
    await useOneSnapshot(session);
    return [await read(session, scope), await read(session, { tenantId: OPERATOR_TENANT })];
  });
}

export async function readStats(context: RequestContext, filter: StatsScope & TimeRange): Promise<Stats> {
  const nowMs = context.deps.clock.now();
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

  const scope = await scopeOf(context, filter);
  const [all, hidden] = await readWithHidden(context, scope, (session, part) =>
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

export async function stillFailed(
  { deps, caller }: RequestContext,
  { scope, series, stepSeconds }: Stats,
): Promise<number> {
  const since = series[0]?.at;
  if (!scope || !since) return 0;
  return countStillFailed(deps.db, scope, {
    since,
    until: new Date(since.getTime() + series.length * stepSeconds * 1000),
    exceptTenantId: isVisibleTo(caller, { tenantId: OPERATOR_TENANT }) ? null : OPERATOR_TENANT,
    limit: MOST_STILL_FAILED,
  });
}

export function earliestDue(heads: { id: string; nextAttemptAt: Date | null }[]): Date | null {
  const times = heads.map(({ id, nextAttemptAt }) => nextAttemptAt ?? timeOfId(id));
  return times.reduce<Date | null>((first, time) => (first && first < time ? first : time), null);
}

export async function oldestDueAt(context: RequestContext, { scope }: Stats): Promise<Date | null> {
  const [all, hidden] = await readWithHidden(context, scope, headsOfQueues);
  const hiddenIds = new Set(hidden.map(({ id }) => id));
  return earliestDue(all.filter(({ id }) => !hiddenIds.has(id)));
}
