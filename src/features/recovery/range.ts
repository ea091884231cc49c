import { idBoundary } from '../../base/ids.ts';
import type { Recovery } from '../../entities/recovery.ts';
import type { Webhook } from '../../entities/webhook.ts';

/** Which events a recovery is about. */
export type Range = Pick<Recovery, 'since' | 'until' | 'backfill'>;

export const EVERY_EVENT = idBoundary('evt', Infinity);

/** Sorts among events as if one had been published at the moment when the row was made. */
export function asEventId({ id }: { id: string }): string {
  return `evt${id.slice(id.indexOf('_'))}`;
}

export function startOf({ since }: Range): string {
  return idBoundary('evt', since.getTime());
}

export function endOf({ until }: Range, latestMs = Infinity): string {
  return idBoundary('evt', Math.min(until?.getTime() ?? Infinity, latestMs + 1));
}

/** The id from which every event counts for the webhook. An earlier event counts only if it was once queued for it. */
export function owedFrom({ backfill }: Range, webhook: Webhook): string {
  return backfill ? '' : asEventId(webhook);
}
