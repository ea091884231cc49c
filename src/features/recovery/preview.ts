import type { ApiDeps } from '../../api/index.ts';
import { readEventsUpTo } from '../../db/payloads.ts';
import type { Webhook } from '../../entities/webhook.ts';
import { judgeEvents } from '../../filters/index.ts';
import { endOf, owedFrom, startOf, type Range } from './range.ts';
import { countMissed } from './sql/missed.ts';

const SAMPLE_EVENTS = 10_000;
const SAMPLE_BYTES = 16 * 1024 * 1024;
const SAMPLE_MS = 5000;

export interface Preview {
  total: number;
  isEstimate: boolean;
}

/**
 * Counts the events that a recovery would queue. Postgres cannot run a filter, so the count is scaled by the share of a
 * sample that the filter accepts.
 */
export async function previewRecovery({ db }: ApiDeps, webhook: Webhook, range: Range): Promise<Preview> {
  const { count, sampleIds } = await countMissed(db, webhook, {
    afterId: startOf(range),
    endId: endOf(range),
    owedFromId: owedFrom(range, webhook),
    sampleSize: webhook.filter ? SAMPLE_EVENTS : 0,
  });
  const sample = sampleIds.length > 0 ? await readEventsUpTo(db, sampleIds, SAMPLE_BYTES) : [];
  if (sample.length === 0) return { total: count, isEstimate: false };
  const results = [...(await judgeEvents(webhook, sample, SAMPLE_MS)).values()];
  const passed = results.filter(({ matches }) => matches);
  return { total: Math.round((count * passed.length) / results.length), isEstimate: results.length < count };
}
